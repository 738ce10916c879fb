#include "sim/model/watches.h"

#include <algorithm>

#include "kube/fields.h"
#include "sim/cluster/object_json.h"

namespace muster::sim {
namespace {

constexpr std::int32_t kGone = 410;
constexpr std::size_t kPageSize = 500;
// How many events the server keeps after it has sent them.
constexpr std::size_t kHistoryKept = 100;

// The start of a `source` operation, which the caller closes.
std::string Label(ApiResource resource, std::string_view phase) {
  return Concat(R"({"op":"source","resource":")", NameOf(resource), R"(","phase":")", phase, "\"");
}

}  // namespace

Watches::Watches(Agenda& agenda, ApiServer& server, Checks& checks,
                 std::function<void(std::string_view)> send)
    : agenda_(agenda), server_(server), checks_(checks), send_(std::move(send)) {
  server.AddWatcher(*this);
}

void Watches::Start(ApiResource resource) {
  Follow({.resource = resource, .next = NextRead::kRelist, .at = agenda_.now()});
}

void Watches::Follow(const protocol::Cursor& cursor) {
  Feed& feed = feeds_[cursor.resource];
  if (feed.watching && cursor.next == NextRead::kWatch) return;
  feed.watching = false;
  // A list's further pages take no time, so that a big cluster starts as a small one does.
  const Millis at = cursor.at + (cursor.continue_token.empty() ? kLatency : 0);
  agenda_.At(at, [this, &feed, cursor, read = ++feed.read] {
    if (feed.read != read) return;
    const bool watch = cursor.next == NextRead::kWatch;
    if (IsBroken(feed)) SendFailure(cursor.resource, watch ? "watch" : "list", feed.fault.status);
    else if (watch) Watch(cursor.resource, ParseVersion(cursor.resource_version));
    else List(cursor.resource, cursor.continue_token);
  });
}

void Watches::List(ApiResource resource, const std::string& continue_token) {
  Feed& feed = feeds_[resource];
  if (continue_token.empty()) {
    checks_.OnListBegun(resource);
    feed.pages.assign(1, "");
    std::size_t count = 0;
    server_.List(resource, [&](std::string_view item) {
      if (count++ % kPageSize != 0) feed.pages.back() += ',';
      else if (count > 1) feed.pages.emplace_back();
      feed.pages.back() += item;
    });
    feed.history.clear();
    feed.sent = 0;
    feed.list_version = feed.history_starts = server_.version();
  }
  if (feed.pages.empty()) return SendFailure(resource, "list", kGone);

  const std::string items = std::move(feed.pages.front());
  feed.pages.pop_front();
  const std::string next_token = feed.pages.empty() ? "" : Concat(feed.pages.size(), "-more");
  send_(Concat(Label(resource, "list"), R"(,"continue":")", continue_token, "\"}\n", R"({"kind":")",
               KindOf(resource), R"(List","metadata":{"resourceVersion":")", feed.list_version,
               R"(","continue":")", next_token, R"("},"items":[)", items, "]}"));
  if (feed.pages.empty()) checks_.OnSeen(resource, feed.list_version);
}

void Watches::Watch(ApiResource resource, std::uint64_t version) {
  Feed& feed = feeds_[resource];
  if (version < feed.history_starts) return SendFailure(resource, "watch", kGone);
  const auto unseen = std::ranges::upper_bound(feed.history, version, {}, &Event::version);
  feed.sent = static_cast<std::size_t>(unseen - feed.history.begin());
  feed.watching = true;
  send_(Label(resource, "watch") + "}");
  SendDueEvents(resource);
}

void Watches::Record(ApiResource resource, Change change, const auto& object) {
  Feed* feed = Find(feeds_, resource);
  if (feed == nullptr || feed->history_starts == 0) return;
  const Millis lag = agenda_.now() < feed->fault_ends ? feed->fault.late : 0;
  const Millis due = agenda_.now() + kLatency + lag;
  feed->history.push_back(
      {server_.version(), due,
       Concat(R"({"type":")", NameOf(change), R"(","object":)", ToJson(object), "}")});
  agenda_.At(due, [this, resource] { SendDueEvents(resource); });
}

void Watches::SendDueEvents(ApiResource resource) {
  Feed& feed = feeds_[resource];
  const auto is_due = [&] {
    return feed.watching && feed.sent < feed.history.size() &&
           feed.history[feed.sent].due <= agenda_.now();
  };
  while (is_due()) {
    std::string buffer = Label(resource, "watch") + "}";
    for (std::size_t count = 0; count < kPageSize && is_due(); ++count)
      buffer += "\n" + feed.history[feed.sent++].line;
    send_(buffer);
    checks_.OnSeen(resource, feed.history[feed.sent - 1].version);
  }
  for (; feed.sent > kHistoryKept; --feed.sent) {
    feed.history_starts = feed.history.front().version;
    feed.history.pop_front();
  }
}

// A watch that has expired says so in an event.
void Watches::SendFailure(ApiResource resource, std::string_view phase, std::int32_t status) {
  feeds_[resource].watching = false;
  std::string rest = R"(,"error":"connection reset"})";
  if (status == kGone && phase == "watch") {
    rest = Concat("}\n", R"({"type":"ERROR","object":)",
                  StatusReply(kGone, "too old resource version").body, "}");
  } else if (status != 0) {
    rest = Concat(R"(,"status":)", status, "}");
  }
  send_(Label(resource, phase) + rest);
}

void Watches::Inject(const WatchFault& fault) {
  Feed& feed = feeds_[fault.resource];
  feed.fault = fault;
  feed.fault_ends = agenda_.now() + fault.lasts;
  if (fault.late == 0 && feed.watching) SendFailure(fault.resource, "watch", fault.status);
}

void Watches::EndFaults() {
  for (auto& [resource, feed] : feeds_) feed.fault_ends = 0;
}

bool Watches::IsBroken(const Feed& feed) const {
  return feed.fault.late == 0 && agenda_.now() < feed.fault_ends;
}

bool Watches::Lagging() const {
  return std::ranges::any_of(feeds_, [](const auto& entry) {
    const Feed& feed = entry.second;
    return feed.read != 0 && (!feed.watching || feed.sent < feed.history.size());
  });
}

void Watches::OnPod(Change change, const Pod& pod) { Record(ApiResource::kPods, change, pod); }
void Watches::OnNode(Change change, const Node& node) { Record(ApiResource::kNodes, change, node); }
void Watches::OnGroup(Change change, const GroupDocument& group) {
  Record(group.resource, change, group);
}

}  // namespace muster::sim
