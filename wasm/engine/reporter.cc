#include "engine/reporter.h"

#include <algorithm>

#include "base/text.h"

namespace muster {

std::vector<const Pod*> SortedMembers(const Cluster& cluster, const Group& group) {
  std::vector<const Pod*> members;
  members.reserve(group.members.size());
  for (const Symbol& uid : group.members) members.push_back(cluster.pods.ByUid(uid));
  std::ranges::sort(members, {},
                    [](const Pod* pod) -> const Symbol& { return pod->ref.name.name; });
  return members;
}

void Reporter::OnGroupChanged(const GroupKey& key) {
  const Group* group = cluster_.groups.FindGroup(key);
  if (group == nullptr || cluster_.config.reconcile != ReconcileMode::kReport) {
    return schedule_.Update(key, std::nullopt, 0, cluster_.now);
  }
  const Minimum minimum = cluster_.groups.MinimumOf(key, *group);
  const auto report = minimum.kind == Minimum::Kind::kNoGang
                          ? Report{true, GroupReason::kNoGang, "the group is no gang"}
                          : Describe(*group, minimum, cluster_.gangs.StateOf(key));
  // A mistyped minimum must not put off its own report.
  constexpr std::int32_t kLargestExpected = 1000;
  schedule_.Update(key, report, std::max(group->Live(), std::min(minimum.count, kLargestExpected)),
                   cluster_.now);
}

void Reporter::OnPatchFailed(const Symbol& uid) {
  if (const Pod* pod = cluster_.pods.ByUid(uid))
    schedule_.RetryLater(pod->membership.key, cluster_.now);
}

void Reporter::RunDue() {
  if (!cluster_.InCharge()) return;
  while (const auto key = cluster_.gangs.PopWake(cluster_.now)) Wake(*key);
  while (const auto due = schedule_.PopDue(cluster_.now)) WriteReport(due->key, due->report);
}

Millis Reporter::NextDue() const {
  return cluster_.InCharge() ? std::min(schedule_.NextDue(), cluster_.gangs.NextWake()) : kNever;
}

void Reporter::WriteReport(const GroupKey& key, const Report& report) {
  const StatusPatch patch{.conditions = {{.type = Symbol(kGroupReady),
                                          .status = Symbol(report.ready ? "True" : "False"),
                                          .reason = Symbol(NameOf(report.reason)),
                                          .message = Symbol(report.message)}}};
  bool wrote = false;
  for (const Pod* pod : SortedMembers(cluster_, *cluster_.groups.FindGroup(key))) {
    const bool ours = std::ranges::count(cluster_.config.scheduler_names, pod->scheduler_name) != 0;
    if (!ours || pod->finished() || pod->terminating) continue;
    const PodStatus expected = cluster_.calls.ExpectedStatus(*pod, cluster_.now);
    const bool needless = report.reason == GroupReason::kNoGang &&
                          FindCondition(expected.conditions, kGroupReady) == nullptr;
    if (needless || !patch.Changes(&expected)) continue;
    if (!Enqueue(*pod, patch)) return schedule_.RetryLater(key, cluster_.now);
    wrote = true;
  }
  if (wrote) schedule_.CountRound(key);
}

void Reporter::Wake(const GroupKey& key) {
  const StatusPatch patch{.wake = Symbol(Concat(cluster_.now))};
  for (const Pod* pod : SortedMembers(cluster_, *cluster_.groups.FindGroup(key))) {
    if (IsAsleep(*pod) && !Enqueue(*pod, patch)) return;
  }
}

// Returns false if the queue is full.
bool Reporter::Enqueue(const Pod& pod, const StatusPatch& patch) {
  if (cluster_.calls.pending() >= cluster_.config.limits.pending_calls) return false;
  cluster_.calls.AddPatch(pod.ref, {Caller::kModule, Symbol("muster")}, patch, cluster_.now);
  return true;
}

}  // namespace muster
