#include "engine/reporter.h"

#include <algorithm>

#include "base/check.h"
#include "base/text.h"

namespace muster {
namespace {

// Whether it takes somebody's action, as against some patience.
bool IsAlarming(GroupReason reason) {
  using enum GroupReason;
  return reason == kInvalidGroup || reason == kNeverFits || reason == kTimedOut ||
         reason == kDegraded || reason == kUnknownQueue || reason == kAboveLimit;
}

StatusPatch PatchFor(const Report& report) {
  return {.conditions = {{.type = Symbol(kGroupReady),
                          .status = Symbol(report.ready ? "True" : "False"),
                          .reason = Symbol(NameOf(report.reason)),
                          .message = Symbol(report.message)}}};
}

}  // namespace

void Reporter::OnGroupChanged(const GroupKey& key) {
  const Group* group = parts_.groups.FindGroup(key);
  if (group == nullptr || !Reports()) {
    const std::vector<const Pod*> lone = Reports() ? PodsOf(key) : std::vector<const Pod*>();
    return schedule_.Update(key, lone.empty() ? std::nullopt : LastWordTo(*lone.front()), 1,
                            parts_.now);
  }
  const Minimum minimum = parts_.groups.MinimumOf(key, *group);
  auto report = parts_.gangs.ReportOn(key, Figures::kAnnounced);
  if (!report && minimum.kind == Minimum::Kind::kNoGang && !key.empty())
    report = {true, GroupReason::kNoGang, "the group is no gang"};
  // A mistyped minimum must not put off its own report.
  constexpr std::int32_t kLargestExpected = 1000;
  schedule_.Update(key, report, std::max(group->Live(), std::min(minimum.count, kLargestExpected)),
                   parts_.now);
}

void Reporter::OnPodChanged(const Symbol& uid) {
  const Pod* pod = parts_.config.gangs.planning ? parts_.cache.FindPod(uid) : nullptr;
  if (pod == nullptr) return;
  ReviewNomination(*pod);
  // A pod in no group has none to change once it is bound.
  if (Reports() && pod->membership.key.empty() && LastWordTo(*pod)) OnGroupChanged(LoneKeyOf(*pod));
}

std::optional<Report> Reporter::LastWordTo(const Pod& pod) const {
  if (!pod.bound() || pod.finished() || !parts_.groups.IsOurs(pod)) return std::nullopt;
  const Symbol& bad_run_time = parts_.config.gangs.planning ? pod.terms->bad_run_time : kNoSymbol;
  const Condition* shown = FindCondition(pod.status.conditions, kGroupReady);
  if (shown == nullptr && bad_run_time.empty()) return std::nullopt;
  return Report{
      true, GroupReason::kNoGang,
      Concat(pod.membership.key.empty() ? "the pod is in no gang" : "the group is no gang",
             bad_run_time.empty() ? "" : RemarkOnRunTime(bad_run_time))};
}

std::vector<const Pod*> Reporter::PodsOf(const GroupKey& key) const {
  if (const Group* group = parts_.groups.FindGroup(key)) return parts_.groups.MembersOf(*group);
  const Pod* lone = key.empty() ? parts_.cache.FindPod(key.replica_key) : nullptr;
  return lone != nullptr ? std::vector{lone} : std::vector<const Pod*>();
}

void Reporter::Announce() {
  if (Announces()) parts_.gangs.lineup().Announce(parts_.now);
}

void Reporter::OnPatchFailed(const Symbol& uid) {
  if (const Pod* pod = parts_.cache.FindPod(uid))
    schedule_.RetryLater(parts_.groups.KeyOf(*pod), parts_.now);
}

void Reporter::RunDue() {
  if (!parts_.InCharge()) return;
  while (const auto due = parts_.gangs.PopRequeue(parts_.now)) Requeue(*due);
  while (NextReport() <= parts_.now) {
    const auto due = schedule_.PopDue(parts_.now);
    WriteReport(Checked(due).key, Checked(due).report);
  }
}

Millis Reporter::NextDue() const {
  if (!parts_.InCharge()) return kNever;
  return std::min({NextReport(), parts_.gangs.NextRequeue(),
                   Announces() ? parts_.gangs.lineup().bulletin().NextDue() : kNever});
}

// A report costs the API server as much as a binding, so in a rush the bindings go first, down to
// the last.
Millis Reporter::NextReport() const {
  constexpr Millis kLongestGapInRush = 300;
  const Millis due = schedule_.NextDue();
  if (due == kNever || !parts_.config.gangs.planning) return due;
  const std::int64_t starting =
      parts_.gangs.claims().size() + parts_.calls.pending(CallType::kBinding);
  const Millis last_binding = starting > 0 ? parts_.calls.last_landing() : 0;
  const Millis calm = std::max(parts_.gangs.lull(), last_binding + kLongestGapInRush);
  return std::clamp(starting > kRush ? kNever : calm, due, due + 10 * kSecond);
}

Status Reporter::Restore(const ReportSchedule::State& state) {
  for (const auto& [key, entry] : state) {
    if (!key.empty() && parts_.groups.FindGroup(key) == nullptr)
      return Inconsistent("the gang ", Quote(key.DisplayName()), " has a report but no members");
  }
  schedule_.Restore(state);
  return {};
}

void Reporter::WriteReport(const GroupKey& key, const Report& report) {
  const Group* group = parts_.groups.FindGroup(key);
  const bool is_gang =
      group != nullptr && parts_.groups.MinimumOf(key, *group).kind != Minimum::Kind::kNoGang;
  const StatusPatch for_all = PatchFor(report);
  std::vector<const Pod*> told;
  for (const Pod* pod : PodsOf(key)) {
    if (!parts_.groups.IsOurs(*pod) || pod->finished() || pod->IsLeaving()) continue;
    ReviewNomination(*pod);  // The write that was to end it may have failed.
    const PodStatus expected = parts_.calls.ExpectedStatus(*pod, parts_.now);
    const auto last_word = is_gang ? std::nullopt : LastWordTo(*pod);
    const bool needless = !is_gang && !last_word && (report.ready || pod->bound()) &&
                          FindCondition(expected.conditions, kGroupReady) == nullptr;
    const StatusPatch patch = last_word ? PatchFor(*last_word) : for_all;
    if (needless || !patch.Changes(&expected)) continue;
    if (!Enqueue(*pod, patch)) return schedule_.RetryLater(key, parts_.now);
    told.push_back(pod);
  }
  if (group == nullptr) return schedule_.Update(key, std::nullopt, 0, parts_.now);
  if (told.empty()) return;
  schedule_.CountRound(key);
  if (parts_.config.gangs.planning && !report.ready && !report.is_passing)
    parts_.events.Post(told, IsAlarming(report.reason), NameOf(report.reason), report.message,
                       parts_.now);
}

void Reporter::Requeue(const Gangs::Requeue& due) {
  StatusPatch patch{.requeue = Symbol(Concat(parts_.now)), .is_urgent = due.is_urgent};
  for (const Pod* pod : due.pods) {
    if (due.nominates) patch.nomination = parts_.gangs.claims().NodeOf(pod->ref.uid);
    if (!Enqueue(*pod, patch)) return;
  }
}

// The scheduler keeps room for a nominated pod, which a member that has no claim must not hold.
void Reporter::ReviewNomination(const Pod& pod) {
  if (!parts_.config.gangs.planning || pod.membership.key.empty()) return;
  if (!parts_.groups.WaitsForUs(pod) || !parts_.InCharge()) return;
  if (!parts_.gangs.claims().NodeOf(pod.ref.uid).empty()) return;
  const bool may_show_one =
      !pod.status.nominated_node.empty() || parts_.calls.FindCalls(pod.ref.uid) != nullptr;
  if (may_show_one && !parts_.calls.ExpectedStatus(pod, parts_.now).nominated_node.empty())
    Enqueue(pod, {.nomination = Symbol(), .is_urgent = true});
}

void Reporter::OnPlansChanged() {
  for (const Symbol& uid : parts_.gangs.TakeFormerNominees()) {
    if (const Pod* pod = parts_.cache.FindPod(uid)) ReviewNomination(*pod);
  }
}

void Reporter::OnTakingCharge() {
  const auto is_nominated = [](const Pod* pod) { return !pod->status.nominated_node.empty(); };
  for (const ObjectName& name : SortedKeys(parts_.cache.pods(), is_nominated))
    ReviewNomination(Checked(parts_.cache.FindPod(name)));
}

// Returns false if the queue is full.
bool Reporter::Enqueue(const Pod& pod, const StatusPatch& patch) {
  if (parts_.calls.pending() >= parts_.config.limits.pending_calls) return false;
  parts_.calls.AddPatch(pod.ref, {Caller::kModule, Symbol("muster")}, patch, parts_.now);
  return true;
}

}  // namespace muster
