#include "groups/group.h"

#include <algorithm>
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
  const bool is_going = pod.terminating || pod.is_marked;
  if (pod.phase == Phase::kSucceeded && !is_going) return Stage::kSucceeded;
  if (pod.phase == Phase::kFailed) return Stage::kFailed;
  if (is_going) return Stage::kTerminating;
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
      terms(pod.terms),
      created(pod.created),
      stage(StageOf(pod)),
      asleep(IsAsleep(pod)),
      shows_completion(ShowsCompletion(pod)),
      unfit_because(UnfitBecause(pod)) {
  if (membership.key.empty()) membership.key = std::move(key);
  if (waits_for_us) wish = {pod.shape, pod.rank};
}

bool Member::IsPlannedLike(const Member& other) const {
  return stage == other.stage && wish == other.wish && membership == other.membership &&
         terms == other.terms;
}

std::optional<Lineages::Pod> Member::InLineage() const {
  if (membership.lineage == 0 || !IsLive(stage)) return std::nullopt;
  return Lineages::Pod{membership.lineage, created, stage != Stage::kBound, membership.incarnation,
                       membership.maker == Maker::kLeaderOfSet};
}

void Group::ChangeRole(const Symbol& role, auto&& change) {
  if (role.empty()) return;
  const auto entry = roles.try_emplace(role).first;
  change(entry->second);
  if (entry->second.done == 0 && entry->second.count.values == Headcount().count.values)
    roles.erase(entry);
}

void Group::ChangeRun(const Incarnation& incarnation, auto&& change) {
  const auto entry = runs.try_emplace(incarnation).first;
  Run& run = entry->second;
  const auto count_done = [&](std::int64_t sign) {
    if (run.going == 0) return;
    done += sign * std::max<std::int64_t>(run.succeeded, run.succeeded_by_jobs);
    for (const auto& [role, pods] : run.succeeded_roles)
      ChangeRole(role, [&](Headcount& heads) { heads.done += sign * pods; });
  };
  count_done(-1);
  change(run);
  count_done(+1);
  if (run.going == 0 && run.succeeded == 0 && run.succeeded_by_jobs == 0) runs.erase(entry);
}

void Group::Count(const Member& member, std::int32_t change) {
  const Membership& membership = member.membership;
  const Role& role = *membership.role;
  const bool is_outdated = IsLive(member.stage) && lineages.IsOutdated(membership, member.created);
  const Stage stage = is_outdated ? Stage::kTerminating : member.stage;
  const auto count_in = [&](Headcount& heads) {
    heads.count[stage] += change;
    if (member.wish && !is_outdated) heads.waiting += change;
  };
  count_in(*this);
  ChangeRole(role.name, count_in);
  if (role.leads && !is_outdated && (IsLive(stage) || stage == Stage::kTerminating))
    AddToTally(leading_roles, role.name, change);
  if (IsLive(stage)) CountLive(member, change);
  if (stage != Stage::kSucceeded) return;
  ChangeRun(membership.incarnation, [&](Run& run) {
    run.succeeded += change;
    if (!role.name.empty()) AddToTally(run.succeeded_roles, role.name, change);
  });
}

void Group::Count(const JobStatus& job, std::int32_t change) {
  ChangeRun(job.membership.incarnation,
            [&](Run& run) { run.succeeded_by_jobs += std::int64_t{change} * job.succeeded; });
}

void Group::CountLive(const Member& member, std::int32_t change) {
  const Membership& membership = member.membership;
  const bool is_bound = member.stage == Stage::kBound;
  // A plain pod that waits may be the start of another run under the same name.
  if (is_bound || !membership.incarnation.owner.empty())
    ChangeRun(membership.incarnation, [&](Run& run) { run.going += change; });
  if (membership.topology != TopologyRequest{}) AddToTally(topologies, membership.topology, change);
  for (const RoleMinimum& minimum : membership.role->minimums)
    AddToTally(role_minimums, minimum, change);
  made_by[membership.maker] += change;
  const QueueTerms& terms = *member.terms;
  if (terms.run_time > 0) AddToTally(run_times, terms.run_time, change);
  if (!terms.bad_run_time.empty()) AddToTally(bad_run_times, terms.bad_run_time, change);
  if (!terms.peer_queue.empty()) AddToTally(peer_queues, terms.peer_queue, change);
  if (member.asleep) asleep += change;
  if (member.shows_completion) showing_completion += change;
  if (membership.staged) staged += change;
  if (!member.unfit_because.empty()) {
    unfit += change;
    AddToTally(unfit_messages, member.unfit_because, change);
  }
  if (membership.count.empty()) return;
  if (const auto declared = ParseCount(membership.count)) {
    StatedCounts& counts = membership.count_overrides ? overriding_counts : other_counts;
    AddToTally(is_bound ? counts.by_bound : counts.by_unbound, *declared, change);
  } else {
    AddToTally(bad_counts, membership.count, change);
  }
}

const Headcount& Group::OfRole(const Symbol& role) const {
  static constexpr Headcount kNobody;
  const Headcount* heads = Find(roles, role);
  return heads != nullptr ? *heads : kNobody;
}

}  // namespace muster
