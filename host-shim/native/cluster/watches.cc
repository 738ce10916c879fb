#include "cluster/watches.h"

#include <utility>

#include "support/failure.h"
#include "support/log.h"

namespace muster::shim {
namespace {

constexpr Millis kDiscoveryInterval = 10 * kSecond;

bool IsRefusal(const HttpResponse& response) {
  return response.status == 401 || response.status == 403;
}
bool IsOverload(const HttpResponse& response) {
  return response.status == 429 || response.status >= 500;
}

}  // namespace

Watches::Watches(EventLoop& loop, Host& host, HttpClient& api, Options options, Action on_synced)
    : loop_(loop),
      host_(host),
      api_(api),
      options_(std::move(options)),
      on_synced_(std::move(on_synced)) {
  // A gang whose group object is not listed yet has an unknown minimum, and so holds nothing.
  host_.Configure([this](json::Writer& out) {
    out.Key("sources").Array([&] {
      out.Value(ApiResource::kPods);
      out.Value(ApiResource::kNodes);
      if (options_.disruption_budgets) out.Value(ApiResource::kDisruptionBudgets);
    });
  });
  host_.Subscribe<protocol::Cursor>([this](const protocol::Cursor& cursor) { OnCursor(cursor); });
  host_.OnLost([this] {
    for (const auto& [resource, watcher] : watchers_) watcher->Stop();
  });
  host_.OnRestarted([this] {
    for (const auto& [resource, watcher] : watchers_) watcher->Start();
  });
  LookForResources();
}

void Watches::LookForResources() {
  Discover(api_, [this](const OfferedResources& offered, const HttpResponse* problem) {
    OnDiscovered(offered, problem);
    next_discovery_.After(kDiscoveryInterval, [this] { LookForResources(); });
  });
}

void Watches::OnDiscovered(OfferedResources offered, const HttpResponse* problem) {
  if (!options_.disruption_budgets) offered.erase(ApiResource::kDisruptionBudgets);
  if (watchers_.empty()) {
    if (problem != nullptr && problem->status == 0)
      throw Failure("cannot reach ", api_.url(), ": ", problem->Problem());
    awaited_ = {ApiResource::kPods, ApiResource::kNodes};
    for (const auto& [resource, path] : offered) awaited_.insert(resource);
    Add(ApiResource::kPods, "/api/v1/pods");
    Add(ApiResource::kNodes, "/api/v1/nodes");
    if (!options_.lease.name.empty()) {
      awaited_.insert(ApiResource::kLeases);
      // With this selector, a role that names the one Lease is enough.
      Add(ApiResource::kLeases,
          Concat("/apis/coordination.k8s.io/v1/namespaces/", options_.lease.ns,
                 "/leases?fieldSelector=metadata.name%3D", options_.lease.name));
    }
  }
  for (const ApiResource resource : AllOf<ApiResource>()) {
    const auto path = offered.find(resource);
    const auto watcher = watchers_.find(resource);
    const bool watched = watcher != watchers_.end();
    if (path != offered.end()) {
      if (!watched || (problem == nullptr && watcher->second->path() != path->second))
        Add(resource, path->second);
    } else if (watched && problem == nullptr && IsOptional(resource)) {
      // A server that has just started serves its CRDs before discovery names them.
      if (watcher->second->turned_away()) Remove(resource);
    }
  }
}

void Watches::Add(ApiResource resource, const std::string& path) {
  if (synced()) Log(Level::kInfo, "watching ", NameOf(resource));
  auto& watcher = watchers_[resource] = std::make_unique<Watcher>(
      loop_, host_, api_, resource, path,
      [this](Watcher& failed, const HttpResponse& response) { OnFailure(failed, response); },
      options_.timeout);
  if (host_.running()) watcher->Start();
}

void Watches::Remove(ApiResource resource) {
  Log(Level::kInfo, "the server no longer offers ", NameOf(resource));
  watchers_.erase(resource);
  host_.Send(Operation("source", [&](json::Writer& out) {
    out.Field("resource", resource);
    out.Field("phase", "list");
    out.Field("status", 404);
  }));
  StopAwaiting(resource);
}

void Watches::OnCursor(const protocol::Cursor& cursor) {
  const auto watcher = watchers_.find(cursor.resource);
  if (watcher == watchers_.end() || !host_.running()) return;
  watcher->second->Follow(cursor);
  if (cursor.next != NextRead::kWatch || cursor.at > loop_.Now()) return;
  if (watcher->second->has_watched() && failing_.erase(watcher->first) != 0)
    Log(Level::kInfo, "reading ", NameOf(cursor.resource), " again");
  StopAwaiting(watcher->first);
}

void Watches::OnFailure(Watcher& watcher, const HttpResponse& response) {
  const ApiResource resource = watcher.resource();
  const std::string problem =
      Concat("cannot ", watcher.has_listed() ? "watch " : "list ", NameOf(resource), " at ",
             api_.url(), ": ", response.Problem(),
             resource == ApiResource::kDisruptionBudgets ? "; nobody is preempted meanwhile" : "");
  const bool hopeless =
      watcher.has_listed() ? IsRefusal(response) && !watcher.has_watched() : !IsOverload(response);
  if (hopeless && !IsOptional(resource)) throw Failure(problem);
  if (response.status != 410) {
    if (!failing_.insert(resource).second) Log(Level::kDebug, problem);
    else if (hopeless && !synced()) early_warnings_.push_back(problem);
    else Log(Level::kWarn, problem);
  }
  if (IsOptional(resource)) StopAwaiting(resource);
}

void Watches::StopAwaiting(ApiResource resource) {
  if (awaited_.erase(resource) == 0 || !awaited_.empty()) return;
  for (const std::string& warning : std::exchange(early_warnings_, {})) Log(Level::kWarn, warning);
  std::exchange(on_synced_, nullptr)();
}

}  // namespace muster::shim
