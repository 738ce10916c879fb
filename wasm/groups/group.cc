#include "groups/group.h"

#include <optional>

namespace muster {
namespace {

bool ShowsCompletion(const Pod& pod) {
  const Condition* ready = FindCondition(pod.status.conditions, kGroupReady);
  return pod.bound() && ready != nullptr &&
         (ready->reason == NameOf(GroupReason::kComplete) ||
          ready->reason == NameOf(GroupReason::kDegraded));
}

std::optional<std::int32_t> ParseCount(std::string_view text) {
  const auto count = ParseInteger<std::int32_t>(text);
  return count > 0 ? count : std::nullopt;
}

}  // namespace

Stage StageOf(const Pod& pod) {
  // A pod that is deleted while it runs also ends as Succeeded, if it exits with 0 on SIGTERM.
  if (pod.phase == Phase::kSucceeded && !pod.terminating) return Stage::kSucceeded;
  if (pod.phase == Phase::kFailed) return Stage::kFailed;
  if (pod.terminating) return Stage::kTerminating;
  if (pod.bound()) return Stage::kBound;
  if (!pod.assumed_node.empty()) return Stage::kAssumed;
  return pod.gated ? Stage::kGated : Stage::kPending;
}

const Symbol* UnschedulableMessage(const Pod& pod) {
  const Condition* scheduled = pod.Scheduled();
  const bool shown =
      scheduled != nullptr && scheduled->status == "False" && scheduled->reason == "Unschedulable";
  return shown ? &scheduled->message : nullptr;
}

Symbol UnfitBecause(const Pod& pod) {
  if (StageOf(pod) != Stage::kPending || pod.answer != Answer::kNone) return {};
  const Symbol* message = UnschedulableMessage(pod);
  if (message == nullptr || message->view().contains(kRefusalMark)) return {};
  return message->empty() ? Symbol("Unschedulable") : *message;
}

bool WasTried(const Pod& pod) {
  const Condition* scheduled = pod.Scheduled();
  return pod.answer == Answer::kRefused || (scheduled != nullptr && scheduled->status == "False");
}

bool IsAsleep(const Pod& pod) {
  if (StageOf(pod) != Stage::kPending) return false;
  if (pod.answer != Answer::kNone) return pod.answer == Answer::kRefused;
  const Symbol* message = UnschedulableMessage(pod);
  return message != nullptr && message->view().contains(kRefusalMark);
}

Member::Member(const Pod& pod, GroupKey key, bool waits_for_us)
    : membership(pod.membership),
      stage(StageOf(pod)),
      asleep(IsAsleep(pod)),
      shows_completion(ShowsCompletion(pod)),
      unfit_because(UnfitBecause(pod)) {
  if (membership.key.empty()) membership.key = std::move(key);
  if (waits_for_us) wish = {pod.shape, pod.rank};
}

bool Member::IsPlannedLike(const Member& other) const {
  return stage == other.stage && wish == other.wish && membership == other.membership;
}

void Group::Add(const Symbol& uid, const Member& member) {
  members.insert(uid);
  Count(member, +1);
}

void Group::Remove(const Symbol& uid, const Member& member) {
  members.erase(uid);
  Count(member, -1);
}

void Group::Count(const Member& member, std::int32_t change) {
  const Membership& membership = member.membership;
  count[member.stage] += change;
  if (member.stage == Stage::kSucceeded) CountForOwner(membership.owner, {.succeeded = change});
  if (!IsLive(member.stage)) return;

  CountForOwner(membership.owner, {.live = change});
  if (member.wish) waiting += change;
  if (membership.topology != TopologyRequest{}) AddToTally(topologies, membership.topology, change);
  if (member.asleep) asleep += change;
  if (member.shows_completion) showing_completion += change;
  if (membership.staged) staged += change;
  if (!member.unfit_because.empty()) {
    unfit += change;
    AddToTally(unfit_messages, member.unfit_because, change);
  }
  if (membership.count.empty()) return;
  if (const auto declared = ParseCount(membership.count)) {
    AddToTally(membership.count_overrides ? overriding_counts : other_counts, *declared, change);
  } else {
    AddToTally(bad_counts, membership.count, change);
  }
}

void Group::CountForOwner(const Symbol& owner, Owner change) {
  if (owner.empty()) return;
  const auto counting = [](const Owner& pods) { return pods.live > 0 ? pods.succeeded : 0; };
  const auto entry = owners.try_emplace(owner).first;
  Owner& pods = entry->second;
  succeeded_of_live_owners -= counting(pods);
  pods.live += change.live;
  pods.succeeded += change.succeeded;
  succeeded_of_live_owners += counting(pods);
  if (pods.live == 0 && pods.succeeded == 0) owners.erase(entry);
}

}  // namespace muster
