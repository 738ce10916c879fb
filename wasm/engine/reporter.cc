#include "engine/reporter.h"

#include <algorithm>

#include "base/check.h"
#include "base/text.h"

namespace muster {

void Reporter::OnGroupChanged(const GroupKey& key) {
  const Group* group = parts_.groups.FindGroup(key);
  if (group == nullptr || parts_.config.reconcile != ReconcileMode::kReport) {
    return schedule_.Update(key, std::nullopt, 0, parts_.now);
  }
  const Minimum minimum = parts_.groups.MinimumOf(key, *group);
  const auto report = minimum.kind == Minimum::Kind::kNoGang
                          ? Report{true, GroupReason::kNoGang, "the group is no gang"}
                          : parts_.gangs.ReportOn(key, Figures::kAnnounced);
  // A mistyped minimum must not put off its own report.
  constexpr std::int32_t kLargestExpected = 1000;
  schedule_.Update(key, report, std::max(group->Live(), std::min(minimum.count, kLargestExpected)),
                   parts_.now);
}

void Reporter::OnPatchFailed(const Symbol& uid) {
  if (const Pod* pod = parts_.cache.FindPod(uid))
    schedule_.RetryLater(pod->membership.key, parts_.now);
}

void Reporter::RunDue() {
  if (!parts_.InCharge()) return;
  while (const auto due = parts_.gangs.PopRequeue(parts_.now)) Requeue(*due);
  while (const auto due = schedule_.PopDue(parts_.now)) WriteReport(due->key, due->report);
}

Millis Reporter::NextDue() const {
  return parts_.InCharge() ? std::min(schedule_.NextDue(), parts_.gangs.NextRequeue()) : kNever;
}

Status Reporter::Restore(const ReportSchedule::State& state) {
  for (const auto& [key, entry] : state) {
    if (parts_.groups.FindGroup(key) == nullptr)
      return Inconsistent("the gang ", Quote(key.DisplayName()), " has a report but no members");
  }
  schedule_.Restore(state);
  return {};
}

void Reporter::WriteReport(const GroupKey& key, const Report& report) {
  const StatusPatch patch{.conditions = {{.type = Symbol(kGroupReady),
                                          .status = Symbol(report.ready ? "True" : "False"),
                                          .reason = Symbol(NameOf(report.reason)),
                                          .message = Symbol(report.message)}}};
  bool wrote = false;
  for (const Pod* pod : parts_.groups.MembersOf(Checked(parts_.groups.FindGroup(key)))) {
    const bool ours = std::ranges::count(parts_.config.scheduler_names, pod->scheduler_name) != 0;
    if (!ours || pod->finished() || pod->terminating) continue;
    const PodStatus expected = parts_.calls.ExpectedStatus(*pod, parts_.now);
    const bool needless = report.reason == GroupReason::kNoGang &&
                          FindCondition(expected.conditions, kGroupReady) == nullptr;
    if (needless || !patch.Changes(&expected)) continue;
    if (!Enqueue(*pod, patch)) return schedule_.RetryLater(key, parts_.now);
    wrote = true;
  }
  if (wrote) schedule_.CountRound(key);
}

void Reporter::Requeue(const Gangs::Requeue& due) {
  const StatusPatch patch{.requeue = Symbol(Concat(parts_.now)), .is_urgent = due.is_urgent};
  for (const Pod* pod : due.pods) {
    if (!Enqueue(*pod, patch)) return;
  }
}

// Returns false if the queue is full.
bool Reporter::Enqueue(const Pod& pod, const StatusPatch& patch) {
  if (parts_.calls.pending() >= parts_.config.limits.pending_calls) return false;
  parts_.calls.AddPatch(pod.ref, {Caller::kModule, Symbol("muster")}, patch, parts_.now);
  return true;
}

}  // namespace muster
