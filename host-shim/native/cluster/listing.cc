#include "cluster/listing.h"

#include <utility>

#include "cluster/discovery.h"
#include "support/log.h"

namespace muster::shim {

Listing::Listing(EventLoop& loop, Host& host, HttpClient& api, Scope scope)
    : loop_(loop), host_(host), api_(api), scope_(std::move(scope)) {}

std::vector<std::string> Listing::Run() {
  host_.Subscribe<protocol::Cursor>([this](const protocol::Cursor& cursor) { OnCursor(cursor); });
  Discover(api_, [this](OfferedResources offered, const HttpResponse* problem) {
    if (problem != nullptr && problem->status == 0)
      throw Failure("cannot reach ", api_.url(), ": ", problem->Problem());
    Start(ApiResource::kPods, "/api/v1/pods",
          scope_.only_unbound_pods ? "?fieldSelector=spec.nodeName%3D" : "");
    if (scope_.includes == nullptr) return;
    if (problem != nullptr) gaps_.push_back("cannot discover group objects: " + problem->Problem());
    offered[ApiResource::kNodes] = "/api/v1/nodes";
    for (const auto& [resource, path] : offered) {
      if (scope_.includes(resource)) Start(resource, path);
    }
  });
  loop_.Run();
  return gaps_;
}

void Listing::Start(ApiResource resource, std::string path, std::string_view query) {
  if (!scope_.ns.empty()) path.insert(path.rfind('/'), "/namespaces/" + scope_.ns);
  List& list = lists_[resource];
  list.watcher = std::make_unique<Watcher>(
      loop_, host_, api_, resource, Concat(path, query),
      [&list](Watcher& /*failed*/, const HttpResponse& response) {
        list.problem = response.Problem();
        list.status = response.status;
      },
      kDefaultWatchTimeout);
  list.watcher->Start();
  ++open_;
}

// Follows the cursor up to where a watch would begin. A page that was taken has no pause.
void Listing::OnCursor(const protocol::Cursor& cursor) {
  constexpr std::int32_t kMostSetbacks = 3;
  List& list = lists_.at(cursor.resource);
  list.last = cursor;
  const bool setback = cursor.next == NextRead::kRelist || cursor.at > loop_.Now();
  if (list.IsHopeless() || (setback && ++list.setbacks > kMostSetbacks))
    GiveUp(cursor.resource, list);
  else if (cursor.next != NextRead::kWatch) return list.watcher->Follow(cursor);
  if (--open_ == 0) loop_.Stop();
}

void Listing::GiveUp(ApiResource resource, const List& list) {
  const std::string gap =
      Concat("cannot list ", NameOf(resource), " at ", api_.url(), ": ", list.problem);
  if (!IsOptional(resource) && list.status == 403) throw Forbidden(gap);
  if (!IsOptional(resource)) throw Failure(gap);
  if (resource != ApiResource::kJobs) gaps_.push_back(gap);  // They hold no minimum.
}

void Listing::WatchPods() {
  List& pods = lists_.at(ApiResource::kPods);
  pods.problem.clear();
  host_.Subscribe<protocol::Cursor>([this, &pods](const protocol::Cursor& cursor) {
    if (const std::string problem = std::exchange(pods.problem, {}); !problem.empty()) {
      const std::string gap = Concat("cannot watch pods at ", api_.url(), ": ", problem);
      if (pods.status == 403) throw Forbidden(gap);
      if (pods.status != 410) Log(Level::kWarn, gap);
    }
    pods.watcher->Follow(cursor);
  });
  pods.watcher->Follow(pods.last);
}

}  // namespace muster::shim
