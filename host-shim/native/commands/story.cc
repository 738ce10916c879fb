#include "commands/story.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "base/some_of.h"
#include "base/timestamp.h"
#include "commands/conditions.h"
#include "commands/table.h"
#include "protocol/standing.h"

namespace muster::shim {
namespace {

// What happens to the pods of a job within this time is one event.
constexpr Millis kTogether = 10 * kSecond;

bool HasEnded(Stage stage) { return stage == Stage::kSucceeded || stage == Stage::kFailed; }

}  // namespace

void Story::See(const protocol::PodView& pod, Millis now) {
  const auto [entry, is_new] = members_.try_emplace(pod.uid, Member{.name = pod.name});
  Member& member = entry->second;
  // Its creation is known only to the second, and would fall before what it followed.
  const bool is_found_late = is_new && pod.created > 0 && pod.created < now - kTogether;
  if (is_new) TellOfPod(is_found_late ? pod.created : now, "created", pod.name);

  if (!pod.node.empty() && !std::exchange(member.is_bound, true)) {
    TellOfPod(now, is_found_late ? "found bound" : "bound", pod.name, pod.node);
    cause_.clear();
  }
  TellOfCause(pod, member, now);
  // Muster's own evictions come as news.
  const Condition mark = ConditionOf(pod, "DisruptionTarget");
  if (mark.status == "True" && !mark.message.starts_with("muster.sched:") &&
      !std::exchange(member.is_disrupted, true))
    events_.emplace(now,
                    Event{"disrupted", Concat(pod.name, ": ", mark.reason, ": ", mark.message)});
  if (HasEnded(pod.stage) && !HasEnded(member.stage)) TellOfPod(now, NameOf(pod.stage), pod.name);
  if (!HasEnded(member.stage)) member.stage = pod.stage;
}

// A new place or time is no new reason. The scheduler's words count for a pod that has no others.
void Story::TellOfCause(const protocol::PodView& pod, Member& member, Millis now) {
  Condition shown = ConditionOf(pod, kGroupReady);
  if (shown.reason.empty() && pod.group.empty()) shown = ConditionOf(pod, "PodScheduled");
  const bool waits = shown.status == "False" && (!member.is_bound || !pod.group.empty());
  const std::string cause =
      waits ? Concat(shown.reason, ": ", protocol::ReadStanding(shown.message).WithoutFigures())
            : "";
  if (std::exchange(member.cause, cause) == cause || cause.empty()) return;
  if (std::exchange(cause_, cause) != cause)
    events_.emplace(now, Event{"waits", Concat(shown.reason, ": ", shown.message)});
}

void Story::Lose(const Symbol& uid, Millis now) {
  const auto gone = members_.extract(uid);
  if (gone && !HasEnded(gone.mapped().stage)) TellOfPod(now, "deleted", gone.mapped().name);
}

void Story::Hear(const protocol::JobNews& news, Millis now) {
  using enum protocol::JobNews::Event;
  if (!news.event) return;
  if (news.key == job_) {
    events_.emplace(now, Event{Concat(NameOf(*news.event)), news.message});
  } else if (news.other == job_) {
    events_.emplace(now, Event{news.event == kBackfilled ? "overtaken" : "preempting",
                               Concat(news.key.DisplayName(), " ", news.message)});
  }
}

void Story::TellOfPod(Millis time, std::string_view what, const Symbol& pod, const Symbol& node) {
  auto event = events_.upper_bound(time);
  const bool continues = event != events_.begin() && std::prev(event)->second.what == what &&
                         std::prev(event)->first + kTogether >= time;
  event = continues ? std::prev(event) : events_.emplace(time, Event{std::string(what)});
  event->second.pods.insert(pod);
  if (!node.empty()) event->second.nodes.insert(node);
}

std::string Story::Text(Millis end) const {
  std::vector<Cells> lines = {{"TIME", "AFTER", "EVENT", "DETAIL"}};
  for (const auto& [time, event] : events_) {
    const std::string pods = event.pods.size() == 1 ? Concat(*event.pods.begin())
                                                    : CountOf(std::ssize(event.pods), "pod");
    lines.push_back({FormatTimestamp(time), FormatAge(time - events_.begin()->first), event.what,
                     event.pods.empty()    ? event.message
                     : event.nodes.empty() ? pods
                                           : Concat(pods, " on ", SomeOf(event.nodes))});
  }
  std::int64_t bound = 0;
  std::int64_t waiting = 0;
  for (const Member& member : members_ | std::views::values) {
    if (!HasEnded(member.stage)) ++(member.is_bound ? bound : waiting);
  }
  lines.push_back({FormatTimestamp(end), FormatAge(end - events_.begin()->first), "last seen",
                   bound + waiting == 0
                       ? "it has ended"
                       : Concat(CountOf(bound, "pod"), " bound, ", waiting, " waiting")});
  return Align(std::move(lines));
}

}  // namespace muster::shim
