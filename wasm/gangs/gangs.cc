// A gang's life cycle: attempts, deadlines and rests.
#include "gangs/gangs.h"

#include <algorithm>

#include "base/check.h"
#include "base/text.h"

namespace muster {
namespace {

using enum GangState;
using enum GangEvent;

// A group object's own timeout must stay below the scheduler's, which the group cannot know.
constexpr Millis kLongestOwnTimeout = 15 * kMinute;

bool IsAttempting(const Gang& gang) { return gang.state == kClaimed || gang.state == kHolding; }
bool IsResting(const Gang& gang) { return gang.state == kYielding || gang.state == kBackingOff; }

bool TakesRoom(const Pod* pod) { return pod != nullptr && pod->bound() && !pod->finished(); }

}  // namespace

Gangs::Gangs(const Cache& cache, GroupManager& groups, const LoadTracker& load,
             const GangSettings& settings)
    : cache_(cache),
      groups_(groups),
      settings_(settings),
      planner_(cache, load, settings.topology),
      lineup_(cache, groups, claims_, planner_, settings, [this](const GroupKey& key) {
        const Gang& gang = StateOf(key);
        Ask ask = AskOf(RosterOf(cache_, groups_, key, gang.exclusions), lineup_.accounts());
        ask.may_preempt = ask.may_preempt && MayPreempt(key, gang);
        return ask;
      }) {}

// Not if its last plan was not enough, for the next might not be either; nor for members that it
// can run without.
bool Gangs::MayPreempt(const GroupKey& key, const Gang& gang) const {
  const Group& group = Checked(groups_.FindGroup(key));
  const Minimum minimum = groups_.MinimumOf(key, group);
  return gang.expiries == 0 && gang.exclusions.empty() &&
         (minimum.kind != Minimum::Kind::kGang || !IsComplete(group, minimum));
}

// The only place where a gang's state changes.
void Gangs::Apply(GangEvent event, const GroupKey& key, Gang& gang, Millis now) {
  const GangState next = Checked(StateAfter(gang.state, event));
  if (next != gang.state) Leave(key, gang, now);
  gang.state = next;
  if (next == kHolding) {
    gang.turn = TurnOf(groups_, key, now);
    gang.deadline = now + TimeoutOf(key);
  }
  if (event == kRested || !IsResting(gang)) EndRest(key, gang);
  SetTimer(key, gang);
}

void Gangs::Leave(const GroupKey& key, Gang& gang, Millis now) {
  if (gang.state == kWaiting) lineup_.Leave(key);
  if (gang.state == kYielding) yielding_.erase({Checked(std::exchange(gang.beaten_by, {})), key});
  if (!IsAttempting(gang)) return;
  Check(gang.held.empty());
  gang.deadline = kNever;
  if (gang.state == kClaimed) {
    DropClaims(gang);
    gang.start = {};
    gang.requeues = 0;
    requeues_.Clear(key);
  }
  rivalry_.OnLetGo(key);
  for (auto next = yielding_.lower_bound({key, {}});
       next != yielding_.end() && next->first == key;) {
    const GroupKey loser = next++->second;
    Gang& rival = Checked(Find(gangs_, loser));
    Apply(rival.backoff_until != 0 ? kRivalDoneEarly : kRivalDone, loser, rival, now);
    groups_.MarkChanged(loser);
  }
}

void Gangs::Hold(const GroupKey& key, const Symbol& uid, Millis now) {
  Gang& gang = gangs_[key];
  gang.held.insert(uid);
  if (gang.state == kClaimed) NoteProgress(key, gang, now);
  groups_.MarkChanged(key);
}

void Gangs::Drop(const GroupKey& key, const Symbol& uid) {
  Gang* gang = Find(gangs_, key);
  if (gang != nullptr && gang->held.erase(uid) != 0)
    gang->start.is_broken = gang->state == kClaimed;
  groups_.MarkChanged(key);
}

void Gangs::NoteHangUp(const GroupKey& key, Millis after) {
  Gang& gang = gangs_[key];
  if (!gang.hung_up_after) gang.hung_up_after = after;
  groups_.MarkChanged(key);
}

// Pods leave a busy cluster all the time, and must not let the gangs that fail hold without a gap
// between them.
void Gangs::OnPodChanged(const Pod* before, const Pod* after, Millis now) {
  if (TakesRoom(before) && !TakesRoom(after)) {
    ShortenRests(awaiting_departure_, settings_.timeout * std::ssize(timers_.all()));
    NoteRetries(now);
  }
  if (claims_.empty()) return lineup_.OnPodChanged(before, after, kNoSymbol, now);

  const bool keeps_shape = before != nullptr && after != nullptr && before->shape == after->shape;
  const Symbol claimed = keeps_shape ? claims_.NodeOf(before->ref.uid) : Symbol();
  if (before != nullptr) FollowClaimedPod(*before, after, now);
  lineup_.OnPodChanged(before, after, claimed, now);
  // A pod that takes the room of its own claim leaves the others what they had.
  const Symbol taken = RoomChangeOf(before, after).taken;
  if (!taken.empty() && taken != claimed) ReviewClaimsOn(taken, /*drop_all=*/false);
}

// A new node is what an autoscaler answers with, so it is tried soon.
void Gangs::OnNodeChanged(const Node* before, const Node* after) {
  lineup_.OnNodeChanged(before, after);
  const bool comes_or_goes = before == nullptr || after == nullptr;
  const bool offers_more =
      after != nullptr && (before == nullptr || after->OffersMoreThan(*before));
  if (offers_more) ShortenRests(awaiting_node_, 0);
  if (!comes_or_goes && !offers_more && !before->OffersMoreThan(*after)) return;

  const bool moved = comes_or_goes || before->labels != after->labels;
  if (moved) planner_.ForgetLayouts();
  lineup_.OnNodesChanged();
  ReviewClaimsOn(Checked(after != nullptr ? after : before).name, /*drop_all=*/moved);
  if (comes_or_goes || !moved) return;

  // The node may have taken held members into another domain.
  for (auto& [key, gang] : gangs_) {
    const Symbol& level = gang.start.required_level;
    if (level.empty() || before->labels.Get(level) == after->labels.Get(level)) continue;
    gang.start.is_broken = true;
    groups_.MarkChanged(key);
  }
}

void Gangs::OnGroupObjectChanged(const GroupObject* before, const GroupObject* after) {
  const auto queue_of = [](const GroupObject* object) {
    return object != nullptr ? object->queue : Symbol();
  };
  if (queue_of(before) == queue_of(after)) return;
  groups_.EachGroupNamed(Checked(after != nullptr ? after : before).name,
                         [&](const GroupKey& /*key*/, const Group& group) {
                           for (const Symbol& uid : group.members) lineup_.Recharge(uid);
                         });
}

void Gangs::OnSettingsChanged() {
  planner_.ForgetLayouts();
  lineup_.OnSettingsChanged();
  for (auto& [key, gang] : gangs_) {
    DropClaims(gang);
    groups_.MarkReshaped(key);
  }
}

void Gangs::Review(const GroupChange& change, Millis now) {
  const GroupKey& key = change.key;
  const Group* group = groups_.FindGroup(key);
  if (group == nullptr) return Forget(key, now);
  const Minimum minimum = groups_.MinimumOf(key, *group);
  Gang& gang = gangs_[key];
  if (settings_.planning && gang.first_seen == 0) gang.first_seen = now;

  const bool complete = minimum.kind == Minimum::Kind::kGang && IsComplete(*group, minimum);
  if (change.has_turned) gang.was_complete = false;
  gang.was_complete =
      group->Live() > 0 && (gang.was_complete || complete || group->showing_completion > 0);
  const bool resized = std::exchange(gang.minimum, minimum.count) != minimum.count;
  if (resized || (complete && !IsPlanned(key))) ForgetFailures(key, gang, now);
  if (gang.state == kClaimed && (resized || minimum.topology != gang.start.topology))
    gang.start.is_broken = true;

  ReviewAttempt(key, gang, *group, minimum, now);
  const bool waits = group->count[Stage::kPending] > 0 && !WhyNotWhole(*group, minimum);
  if (gang.state == kIdle && waits) Apply(kMembersWait, key, gang, now);
  if (gang.state == kWaiting && !waits) Apply(kNothingWaits, key, gang, now);
  if (gang.state == kWaiting) ReviewWaiting(change, gang, now);
  if (gang.MayHaveRivals()) rivalry_.OnHolding(key);
  else rivalry_.OnLetGo(key);
  if (gang.state != kClaimed) ReviewRequeue(key, gang, *group, now);
}

void Gangs::ReviewAttempt(const GroupKey& key, Gang& gang, const Group& group,
                          const Minimum& minimum, Millis now) {
  const auto obstacle = WhyNotWhole(group, minimum);
  if (!gang.held.empty() && !obstacle && HasQuorum(group, minimum)) {
    if (HoldsOutsideDomain(key, gang)) {
      ReleaseHeld(gang, Refusal::kPlanLost);
      gang.start.is_broken = gang.state == kClaimed;
    } else {
      if (group.Placed() == std::ssize(gang.held)) NoteStart(key, gang, now);
      ReleaseHeld(gang, std::nullopt);
      ForgetFailures(key, gang, now);
    }
  }
  if (!gang.held.empty() && !IsAttempting(gang)) {
    if (IsResting(gang)) Apply(kForgiven, key, gang, now);
    Apply(kHeldWithoutPlan, key, gang, now);
  }
  if (!IsAttempting(gang)) return;

  if (gang.held.empty() && gang.start.empty()) {
    Apply(kAttemptEnded, key, gang, now);
  } else if (obstacle) {
    ReleaseHeld(gang, obstacle);
    if (gang.state == kClaimed) return Apply(kPlanLost, key, gang, now);
    Apply(kAttemptFailed, key, gang, now);
    Rest(key, gang, BackoffFor(SizeOf(key), 0), now);
  } else if (gang.state == kClaimed && (gang.start.is_broken || gang.start.empty())) {
    PlanAgain(key, gang, now);
  }
}

// The members of a planned gang sleep on until it has a plan.
void Gangs::ReviewRequeue(const GroupKey& key, Gang& gang, const Group& group, Millis now) {
  const bool awaits_plan = settings_.planning && IsPlanned(key) &&
                           VerdictOn(key) != Verdict::Kind::kUnknown && gang.state != kHolding;
  if (group.asleep == 0 || awaits_plan || WhyNotNow(key)) {
    gang.requeues = 0;
    requeues_.Clear(key);
  } else if (gang.requeues == 0) {
    requeues_.SetIfEarlier(key, now);
  }
}

void Gangs::SettleRivalries(Millis now) {
  for (const auto& [key, winner] : rivalry_.TakeDefeats()) {
    Gang& loser = Checked(Find(gangs_, key));
    const Millis began = loser.state == kClaimed ? loser.start.planned_at : loser.turn.since;
    ReleaseHeld(loser, Refusal::kOtherGangFirst);
    Apply(kOutranked, key, loser, now);
    loser.beaten_by = winner;
    yielding_.emplace(winner, key);
    // One that is known not to fit loses to every newcomer, and so might never reach a deadline.
    if (loser.expiries > 0) Rest(key, loser, now - began + 1, now);
    if (!IsAttempting(StateOf(winner)))  // It has lost in its turn.
      Apply(loser.backoff_until != 0 ? kRivalDoneEarly : kRivalDone, key, loser, now);
    groups_.MarkChanged(key);
  }
}

void Gangs::RunDue(Millis now) {
  while (const auto key = timers_.PopDue(now)) {
    Gang& gang = Checked(Find(gangs_, *key));
    const Group& group = Checked(groups_.FindGroup(*key));
    if (IsAttempting(gang))
      Expire(*key, gang, ProgressOf(group, groups_.MinimumOf(*key, group)), now);
    else Apply(kRested, *key, gang, now);
    groups_.MarkChanged(*key);
  }
}

// A requeue can be lost: its write may fail, or reach the scheduler while it still handles the
// refusal. So it is repeated, ever more rarely, while members sleep on.
std::optional<Gangs::Requeue> Gangs::PopRequeue(Millis now) {
  const auto key = requeues_.PopDue(now);
  if (!key) return std::nullopt;
  Gang& gang = Checked(Find(gangs_, *key));
  Requeue requeue{.is_urgent = gang.state == kClaimed, .nominates = gang.start.nominates};
  if (!requeue.is_urgent) {
    requeue.pods = groups_.MembersOf(Checked(groups_.FindGroup(*key)));
    std::erase_if(requeue.pods, [](const Pod* pod) { return !IsAsleep(*pod); });
    requeues_.Set(*key, now + BackoffFor(SizeOf(*key), gang.requeues++));
    return requeue;
  }
  Start& start = gang.start;
  // While the scheduler tries all that wait they come by themselves, and no sooner for a requeue.
  if (const Millis later = std::min(lull_, start.planned_at + 3 * kSecond);
      later > now && !start.nominates) {
    requeues_.Set(*key, later);
    return requeue;
  }
  if (start.to_requeue.empty()) ++gang.requeues;
  for (const Symbol& uid : Sorted(start.to_requeue.empty() ? start.awaited : start.to_requeue)) {
    const Pod& pod = Checked(cache_.FindPod(uid));
    if (WasTried(pod) || (start.nominates && pod.status.nominated_node != claims_.NodeOf(uid)))
      requeue.pods.push_back(&pod);
  }
  start.to_requeue.clear();
  requeues_.Set(*key, now + kRequeueBackoff.After(gang.requeues));
  return requeue;
}

const Gang& Gangs::StateOf(const GroupKey& key) const {
  static const auto* const untried = new Gang;
  const Gang* gang = Find(gangs_, key);
  return gang != nullptr ? *gang : *untried;
}

void Gangs::ReleaseHeld(Gang& gang, std::optional<Refusal> refusal) {
  for (const Symbol& uid : std::exchange(gang.held, {})) releases_.push_back({uid, refusal});
}

void Gangs::NoteStart(const GroupKey& key, const Gang& gang, Millis now) {
  const Symbol queue = lineup_.accounts().QueueOf(*gang.held.begin());
  if (queue.empty()) return;
  lineup_.journal().OnStarted(
      {key, queue, TurnOf(groups_, key, now).created, gang.held, gang.start.overtakes}, now);
}

// A scheduler that is down says nothing about the gang, so then the rest does not grow.
void Gangs::Expire(const GroupKey& key, Gang& gang, Progress progress, Millis now) {
  const bool was_tried = gang.state != kClaimed || progress.unfit > 0 || !gang.held.empty() ||
                         last_offer_ >= gang.start.planned_at;
  gang.at_last_expiry = std::move(progress);
  gang.last_expiry = now;
  gang.hung_up_after.reset();
  gang.exclusions.clear();
  ReleaseHeld(gang, Refusal::kDeadline);
  Apply(kAttemptFailed, key, gang, now);
  Rest(key, gang, BackoffFor(SizeOf(key), gang.expiries), now);
  if (was_tried) ++gang.expiries;
}

void Gangs::Rest(const GroupKey& key, Gang& gang, Millis pause, Millis now) {
  gang.backoff_began = now;
  gang.backoff_until = now + pause;
  awaiting_node_.insert(key);
  awaiting_departure_.insert(key);
  SetTimer(key, gang);
}

void Gangs::EndRest(const GroupKey& key, Gang& gang) {
  if (std::exchange(gang.backoff_until, 0) == 0) return;
  awaiting_node_.erase(key);
  awaiting_departure_.erase(key);
}

void Gangs::ShortenRests(std::set<GroupKey>& awaiting, Millis shortest) {
  if (awaiting.empty()) return;
  for (const GroupKey& key : std::exchange(awaiting, {})) {
    Gang& gang = Checked(Find(gangs_, key));
    const Millis pause = std::max(BackoffFor(SizeOf(key), 0), shortest);
    gang.backoff_until = std::min(gang.backoff_until, gang.backoff_began + pause);
    SetTimer(key, gang);
  }
}

void Gangs::ForgetFailures(const GroupKey& key, Gang& gang, Millis now) {
  if (IsResting(gang)) Apply(kForgiven, key, gang, now);
  gang.expiries = 0;
  gang.last_expiry = 0;
  gang.at_last_expiry.reset();
  gang.hung_up_after.reset();
}

void Gangs::Forget(const GroupKey& key, Millis now) {
  Gang* gang = Find(gangs_, key);
  if (gang == nullptr) return;
  ReleaseHeld(*gang, Refusal::kPodDeleted);
  Leave(key, *gang, now);
  EndRest(key, *gang);
  timers_.Clear(key);
  requeues_.Clear(key);
  gangs_.erase(gangs_.find(key));
}

void Gangs::SetTimer(const GroupKey& key, const Gang& gang) {
  const Millis stall = gang.start.awaited.empty() ? kNever : gang.start.stalls_at;
  timers_.Set(key, gang.backoff_until != 0 ? gang.backoff_until : std::min(gang.deadline, stall));
}

Millis Gangs::TimeoutOf(const GroupKey& key) const {
  const Millis own = groups_.MinimumOf(key, Checked(groups_.FindGroup(key))).timeout;
  return own > 0 ? std::min(own, kLongestOwnTimeout) : settings_.timeout;
}

std::int32_t Gangs::SizeOf(const GroupKey& key) const {
  const Group* group = groups_.FindGroup(key);
  return group != nullptr ? group->Live() : 0;
}

}  // namespace muster
