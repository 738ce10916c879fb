#include "engine/events.h"

#include <algorithm>

#include "base/timestamp.h"

namespace muster {
namespace {

constexpr std::size_t kMostWaiting = 20'000;
constexpr std::size_t kLongestMessage = 1000;

std::string BodyOf(const Events::Entry& event) {
  constexpr std::size_t kLongestPrefix = 57;  // The server cuts a longer one, maybe after a dot.
  const std::string_view name = event.about.name;
  const std::string time = FormatTimestamp(event.at);
  return json::ObjectText([&](json::Writer& out) {
    out.Field("apiVersion", "v1");
    out.Field("kind", "Event");
    out.Key("metadata").Object([&] {
      out.Field("generateName",
                Concat(IsDnsLabel(name) && name.size() <= kLongestPrefix ? name : "job", "-"));
      out.Field("namespace", event.ns);
    });
    out.Key("involvedObject").Object([&] {
      out.Field("apiVersion", event.about.api_version);
      out.Field("kind", event.about.kind);
      out.Field("namespace", event.ns);
      out.Field("name", name);
      out.Field("uid", event.about.uid);
    });
    out.Field("type", event.is_warning ? "Warning" : "Normal");
    out.Field("reason", event.reason);
    out.Field("message", event.message);
    out.Key("source").Object([&] { out.Field("component", "muster"); });
    out.Field("firstTimestamp", time);
    out.Field("lastTimestamp", time);
    out.Field("count", 1);
  });
}

}  // namespace

void Events::Post(const std::vector<const Pod*>& pods, bool is_warning, std::string_view reason,
                  std::string_view message, Millis now) {
  if (pods.empty()) return;
  const auto owned =
      std::ranges::find_if(pods, [](const Pod* pod) { return !pod->terms->owner.uid.empty(); });
  const PodRef& first = pods.front()->ref;
  if (waiting_.size() >= kMostWaiting) waiting_.pop_front();
  waiting_.push_back({first.name.ns,
                      owned != pods.end()
                          ? (*owned)->terms->owner
                          : Owner{Symbol("v1"), Symbol("Pod"), first.name.name, first.uid},
                      is_warning, Symbol(reason), Shorten(message, kLongestMessage), now});
}

std::optional<Request> Events::TakeNext() {
  if (waiting_.empty()) return std::nullopt;
  Request request = EventRequest(waiting_.front().ns, BodyOf(waiting_.front()));
  waiting_.pop_front();
  return request;
}

Status Events::Restore(State state) {
  waiting_ = std::move(state);
  for (const Entry& event : waiting_) {
    if (!IsDnsLabel(event.ns))
      return Inconsistent("an Event is for the namespace ", Quote(event.ns));
  }
  return {};
}

}  // namespace muster
