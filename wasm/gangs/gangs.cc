#include "gangs/gangs.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "base/check.h"
#include "base/text.h"

namespace muster {
namespace {

// A group object's own timeout must stay below the scheduler's, which the group cannot know.
constexpr Millis kLongestOwnTimeout = 15 * kMinute;

}  // namespace

std::optional<Refusal> Gangs::Admit(const GroupKey& key) const {
  const Group* group = groups_.FindGroup(key);
  if (group == nullptr) return std::nullopt;
  return Admission(*group, groups_.MinimumOf(key, *group), StateOf(key));
}

void Gangs::Hold(const GroupKey& key, const Symbol& uid) {
  gangs_[key].held.insert(uid);
  groups_.MarkChanged(key);
}

void Gangs::Drop(const GroupKey& key, const Symbol& uid) {
  if (Gang* gang = Find(gangs_, key)) gang->held.erase(uid);
  groups_.MarkChanged(key);
}

void Gangs::NoteHangUp(const GroupKey& key, Millis after) {
  Gang& gang = gangs_[key];
  if (!gang.hung_up_after) gang.hung_up_after = after;
  groups_.MarkChanged(key);
}

void Gangs::Review(const GroupKey& key, Millis now) {
  const Group* group = groups_.FindGroup(key);
  if (group == nullptr) return Forget(key);
  const Minimum minimum = groups_.MinimumOf(key, *group);
  Gang& gang = gangs_[key];

  const bool complete = minimum.kind == Minimum::Kind::kGang && group->Running() >= minimum.count;
  gang.was_complete =
      group->Live() > 0 && (gang.was_complete || complete || group->showing_completion > 0);
  if (std::exchange(gang.minimum, minimum.count) != minimum.count || complete)
    ForgetFailures(key, gang);

  const bool attempting = gang.deadline != kNever;
  if (gang.held.empty()) {
    if (attempting) EndAttempt(key, gang, std::nullopt);
  } else if (const auto obstacle = WhyNotWhole(*group, minimum)) {
    EndAttempt(key, gang, obstacle);
    BackOff(key, gang, BackoffFor(SizeOf(key), 0), now);
  } else if (HasQuorum(*group, minimum)) {
    EndAttempt(key, gang, std::nullopt);
    ForgetFailures(key, gang);
  } else if (!attempting) {
    BeginAttempt(key, gang, now);
  }
  if (gang.deadline != kNever && group->unfit > 0) none_stuck_ = false;

  if (group->asleep == 0 || Admission(*group, minimum, gang)) {
    gang.requeues = 0;
    requeues_.Clear(key);
  } else if (gang.requeues == 0) {
    requeues_.SetIfEarlier(key, now);
  }
}

void Gangs::Arbitrate(Millis now) {
  const auto is_stuck = [&](const GroupKey& key) { return groups_.FindGroup(key)->unfit > 0; };
  if (attempting_.size() < 2 || none_stuck_) return;
  none_stuck_ = std::ranges::none_of(attempting_, is_stuck);
  if (none_stuck_) return;

  const std::vector rivals(attempting_.begin(), attempting_.end());
  const GroupKey& winner = *std::ranges::min_element(
      rivals, Outranks, [&](const GroupKey& key) -> const Gang& { return StateOf(key); });
  for (const GroupKey& key : rivals) {
    if (key == winner || !(is_stuck(winner) || is_stuck(key))) continue;
    Gang& loser = gangs_[key];
    EndAttempt(key, loser, Refusal::kOtherGangFirst);
    // One that is known not to fit loses to every newcomer, and so might never reach a deadline.
    if (loser.expiries > 0) BackOff(key, loser, now - loser.attempt_began + 1, now);
    loser.beaten_by = winner;
    losers_[winner].insert(key);
    groups_.MarkChanged(key);
  }
}

// A new node is what an autoscaler answers with, so it is tried soon. Pods leave a busy cluster
// all the time, and must not let the gangs that never fit hold without a gap between them.
void Gangs::OnClusterEvent(ClusterEvent event) {
  const bool new_node = event == ClusterEvent::kNodeOffersMore;
  const Millis turns_of_all = timeout_ * std::ssize(timers_.all());
  for (const GroupKey& key : std::exchange(new_node ? awaiting_node_ : awaiting_departure_, {})) {
    Gang& gang = gangs_[key];
    const Millis pause = std::max(BackoffFor(SizeOf(key), 0), new_node ? 0 : turns_of_all);
    SetBackoffEnd(key, gang, std::min(gang.backoff_until, gang.backoff_began + pause));
  }
}

void Gangs::RunDue(Millis now) {
  while (const auto key = timers_.PopDue(now)) {
    Gang& gang = gangs_[*key];
    if (gang.deadline != kNever) {
      Expire(*key, gang, now);
    } else {
      SetBackoffEnd(*key, gang, 0);
    }
    groups_.MarkChanged(*key);
  }
}

// A wake can be lost: its write may fail, or reach the scheduler while it still handles the
// refusal. So it is repeated, ever more rarely, while members sleep on.
std::optional<GroupKey> Gangs::PopRequeue(Millis now) {
  auto key = requeues_.PopDue(now);
  if (key) requeues_.Set(*key, now + BackoffFor(SizeOf(*key), gangs_[*key].requeues++));
  return key;
}

const Gang& Gangs::StateOf(const GroupKey& key) const {
  static const Gang kUntried;
  const Gang* gang = Find(gangs_, key);
  return gang != nullptr ? *gang : kUntried;
}

Gangs::State Gangs::Save() const {
  State state{gangs_, requeues_.all()};
  for (auto& [key, gang] : state.gangs) {
    gang.awaits_node = awaiting_node_.contains(key);
    gang.awaits_departure = awaiting_departure_.contains(key);
  }
  return state;
}

Status Gangs::Restore(const State& state) {
  gangs_ = state.gangs;
  for (const auto& [key, gang] : gangs_) {
    if (groups_.FindGroup(key) == nullptr)
      return Inconsistent("the gang ", Quote(key.DisplayName()), " has no members");
    if (gang.backoff_until != 0) timers_.Set(key, gang.backoff_until);
    if (gang.deadline != kNever) {
      timers_.Set(key, gang.deadline);
      attempting_.insert(key);
    }
    if (gang.beaten_by) losers_[*gang.beaten_by].insert(key);
    if (gang.awaits_node) awaiting_node_.insert(key);
    if (gang.awaits_departure) awaiting_departure_.insert(key);
    if (const Millis* at = Find(state.requeues, key)) requeues_.Set(key, *at);
  }
  return {};
}

void Gangs::BeginAttempt(const GroupKey& key, Gang& gang, Millis now) {
  const Group& group = *groups_.FindGroup(key);
  gang.priority = std::numeric_limits<std::int32_t>::min();
  gang.created = kNever;
  for (const Symbol& uid : group.members) {
    const Pod& pod = Checked(cache_.FindPod(uid));
    if (pod.finished() || pod.terminating) continue;
    gang.priority = std::max(gang.priority, pod.priority);
    gang.created = std::min(gang.created, pod.created);
  }
  const Millis own_timeout = std::min(groups_.MinimumOf(key, group).timeout, kLongestOwnTimeout);
  SetBackoffEnd(key, gang, 0);
  gang.attempt_began = now;
  gang.deadline = now + (own_timeout > 0 ? own_timeout : timeout_);
  attempting_.insert(key);
  timers_.Set(key, gang.deadline);
}

void Gangs::EndAttempt(const GroupKey& key, Gang& gang, std::optional<Refusal> refusal) {
  for (const Symbol& uid : std::exchange(gang.held, {})) releases_.push_back({uid, refusal});
  if (attempting_.erase(key) == 0) return;
  gang.deadline = kNever;
  timers_.Clear(key);
  const auto losers = losers_.extract(key);
  if (!losers) return;
  for (const GroupKey& loser : losers.mapped()) {
    gangs_[loser].beaten_by.reset();
    groups_.MarkChanged(loser);
  }
}

void Gangs::Expire(const GroupKey& key, Gang& gang, Millis now) {
  if (const auto* losers = Find(losers_, key)) {
    for (const GroupKey& loser : *losers) {
      gangs_[loser].owed_since = std::min(gangs_[loser].owed_since, now);
    }
  }
  gang.at_last_expiry = ProgressOf(*groups_.FindGroup(key));
  gang.owed_since = kNever;
  gang.hung_up_after.reset();
  EndAttempt(key, gang, Refusal::kDeadline);
  BackOff(key, gang, BackoffFor(SizeOf(key), gang.expiries++), now);
}

void Gangs::BackOff(const GroupKey& key, Gang& gang, Millis pause, Millis now) {
  gang.backoff_began = now;
  SetBackoffEnd(key, gang, now + pause);
  awaiting_node_.insert(key);
  awaiting_departure_.insert(key);
}

void Gangs::SetBackoffEnd(const GroupKey& key, Gang& gang, Millis until) {
  if (std::exchange(gang.backoff_until, until) == until) return;
  timers_.Set(key, until == 0 ? kNever : until);
  if (until != 0) return;
  awaiting_node_.erase(key);
  awaiting_departure_.erase(key);
}

void Gangs::ForgetFailures(const GroupKey& key, Gang& gang) {
  SetBackoffEnd(key, gang, 0);
  if (gang.beaten_by) losers_[*gang.beaten_by].erase(key);
  gang.beaten_by.reset();
  gang.expiries = 0;
  gang.at_last_expiry.reset();
  gang.owed_since = kNever;
  gang.hung_up_after.reset();
}

void Gangs::Forget(const GroupKey& key) {
  Gang* gang = Find(gangs_, key);
  if (gang == nullptr) return;
  EndAttempt(key, *gang, Refusal::kPodDeleted);
  ForgetFailures(key, *gang);
  requeues_.Clear(key);
  gangs_.erase(key);
}

std::int32_t Gangs::SizeOf(const GroupKey& key) const {
  const Group* group = groups_.FindGroup(key);
  return group != nullptr ? group->Live() : 0;
}

}  // namespace muster
