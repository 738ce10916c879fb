// What becomes of a plan: its claims, from when they are made until they are used or lost.
#include <algorithm>

#include "base/check.h"
#include "gangs/gangs.h"

namespace muster {
namespace {

using enum GangState;
using enum GangEvent;

// Of planning, between two looks at the input: some tens of milliseconds.
constexpr std::int64_t kStepsAtOnce = 100'000;

// The planner packs devices and keeps members together. For the rest, which go by load, by device
// claims or by rules about other pods, the scheduler's own choice is the better one.
bool SchedulerKnowsBetter(const Job& job) {
  if (job.NamesTopology() || job.pod_sets.size() != 1) return false;
  const Shape& shape = job.pod_sets.front().kind.shape;
  return shape.demand->requests.Extended() == 0 || shape.demand->claims_devices ||
         shape.constraints->has_unchecked_rules || shape.constraints->has_unchecked_wishes;
}

bool NeedsTheUncounted(const Job::PodSet& set) {
  const Constraints& constraints = *set.kind.shape.constraints;
  return set.kind.shape.demand->claims_devices || constraints.has_unchecked_rules ||
         !constraints.beside_peers.empty() || !constraints.apart_from_peers.empty();
}

}  // namespace

// Without planning, only a split gang gets claims: they keep other pods off the room that it needs.
bool Gangs::IsPlanned(const GroupKey& key) const {
  const Group* group = groups_.FindGroup(key);
  if (group == nullptr || group->waiting == 0) return false;
  return settings_.planning || (last_offer_ && IsSplit(*group, groups_.MinimumOf(key, *group)));
}

std::optional<Verdict::Kind> Gangs::VerdictOn(const GroupKey& key) const {
  if (!settings_.planning || !IsPlanned(key)) return Verdict::Kind::kUnknown;
  const Verdict* verdict = lineup_.VerdictOn(key);
  return verdict != nullptr ? std::optional(verdict->kind) : std::nullopt;
}

void Gangs::ReviewWaiting(const GroupChange& change, Gang& gang, Millis now) {
  const GroupKey& key = change.key;
  if (!IsPlanned(key)) return lineup_.Leave(key);
  if (change.is_reshaped || !lineup_.Has(key)) return lineup_.Enter(key, now);

  // What the scheduler has ruled out may be open later, and nothing would tell of that.
  if (!gang.exclusions.empty() && lineup_.VerdictOn(key) != nullptr) {
    const Group& group = Checked(groups_.FindGroup(key));
    Expire(key, gang,
           {group.Placed(), group.waiting,
            Symbol("the scheduler rules out the nodes that have room, by a rule about volumes, "
                   "devices or other pods")},
           now);
  }
}

void Gangs::PlanDue(Millis now, const Restraints& restraints) {
  std::int64_t steps = kStepsAtOnce;
  while (const auto winner = lineup_.PlanNext(now, restraints, steps)) {
    const GroupKey& key = winner->entry.turn.job;
    Gang& gang = Checked(Find(gangs_, key));
    Apply(kPlanned, key, gang, now);
    gang.turn = winner->entry.turn;
    Claim(key, gang, RosterOf(cache_, groups_, key, gang.exclusions), winner->plan,
          winner->overtakes, now);
    if (settings_.BindsDirectly() && !key.empty()) just_planned_.push_back(key);
    groups_.MarkChanged(key);
  }
}

// After a failure the scheduler gets to choose on every other try, in case the plan was at fault.
void Gangs::Claim(const GroupKey& key, Gang& gang, const Roster& roster, const Plan& plan,
                  GroupKey overtakes, Millis now) {
  const Minimum minimum = groups_.MinimumOf(key, Checked(groups_.FindGroup(key)));
  Start& start =
      gang.start = {.topology = minimum.topology,
                    .required_level = roster.job.required_topology,
                    .overtakes = std::move(overtakes),
                    .is_loose = !settings_.planning || minimum.kind == Minimum::Kind::kNoGang ||
                                SchedulerKnowsBetter(roster.job) || gang.expiries % 2 == 1,
                    .may_have_rivals = std::ranges::any_of(roster.job.pod_sets, NeedsTheUncounted),
                    .planned_at = now};
  Check(plan.size() == roster.members.size());
  for (std::size_t set = 0; set < plan.size(); ++set) {
    Check(plan[set].size() <= roster.members[set].size());
    for (std::size_t rank = 0; rank < plan[set].size(); ++rank) {
      const Pod& pod = *roster.members[set][rank];
      claims_.Set(pod, plan[set][rank]);
      lineup_.OnClaimed(pod, plan[set][rank], now);
      start.awaited.insert(pod.ref.uid);
      if (WasTried(pod)) start.to_requeue.insert(pod.ref.uid);
    }
  }
  if (!start.to_requeue.empty()) BeginNominating(start);
  AwaitMembers(key, gang, now);
}

// Once one member needs a requeue all get one, since a sample would lack their nodes too.
void Gangs::BeginNominating(Start& start) const {
  if (start.is_loose || !MayBeSampled(cache_) || std::exchange(start.nominates, true)) return;
  start.to_requeue = start.awaited;
}

// Around the members that it holds. If that fails they are let go, and the whole gang waits again.
void Gangs::PlanAgain(const GroupKey& key, Gang& gang, Millis now) {
  DropClaims(gang);
  if (!gang.held.empty() && IsPlanned(key) && !HoldsOutsideDomain(key, gang)) {
    const Roster roster = RosterOf(cache_, groups_, key, gang.exclusions);
    if (const auto plan = lineup_.PlanAlone(gang.turn, AskOf(roster, lineup_.accounts()), now))
      return Claim(key, gang, roster, *plan, gang.start.overtakes, now);
  }
  const Millis since = gang.turn.since;
  ReleaseHeld(gang, Refusal::kPlanLost);
  Apply(kPlanLost, key, gang, now);
  Apply(kMembersWait, key, gang, now);
  lineup_.Enter(key, since);
}

void Gangs::NoteProgress(const GroupKey& key, Gang& gang, Millis now) {
  if (gang.deadline == kNever) gang.deadline = now + TimeoutOf(key);
  gang.start.offered_in_vain = 0;
  AwaitMembers(key, gang, now);
}

// A member that the scheduler has no node for never comes, and nothing else tells of that. Its time
// is the scheduler's longest back-off, and a rate-limited write for each pod that may be before it.
// A pod on its own needs no claim to be bound, so it gets less. A split gang gets its whole
// timeout, because it stays split for as long as those run to whom it loses its room.
void Gangs::AwaitMembers(const GroupKey& key, Gang& gang, Millis now) {
  constexpr Millis kPerPod = 20;
  Millis patience = key.empty() ? 2 * kSecond : 15 * kSecond;
  if (gang.turn.is_split) patience = std::max(patience, TimeoutOf(key));
  gang.start.stalls_at = now + patience + groups_.waiting_pods() * kPerPod;
  gang.requeues = 0;
  requeues_.Set(key, gang.start.to_requeue.empty() ? now + kRequeueBackoff.first : now);
  SetTimer(key, gang);
}

void Gangs::DropClaim(Gang& gang, const Symbol& uid) {
  claims_.Drop(uid);
  lineup_.Recharge(uid);
  if (gang.start.nominates) former_nominees_.push_back(uid);
  gang.start.to_requeue.erase(uid);
  gang.start.steered.erase(uid);
  gang.start.awaited.erase(uid);
}

void Gangs::DropClaims(Gang& gang) {
  for (auto* members : {&gang.start.awaited, &gang.start.steered}) {
    for (const Symbol& uid : Sorted(*members)) {
      lineup_.OnRoomFreed(claims_.NodeOf(uid));
      DropClaim(gang, uid);
    }
  }
}

void Gangs::FollowClaimedPod(const Pod& before, const Pod* after, Millis now) {
  const Symbol& uid = before.ref.uid;
  const Symbol node = claims_.NodeOf(uid);
  if (node.empty()) return;
  const GroupKey key = groups_.KeyOf(before);
  Gang& gang = Checked(Find(gangs_, key));

  if (after != nullptr && groups_.WaitsForUs(*after) && after->shape == before.shape &&
      groups_.KeyOf(*after) == key) {
    // Its refusal may be from before the plan, and reach us only now.
    if (!WasTried(before) && WasTried(*after) && gang.start.awaited.contains(uid)) {
      gang.start.to_requeue.insert(uid);
      requeues_.SetIfEarlier(key, now);
    }
    return;
  }
  DropClaim(gang, uid);
  const Symbol taken = after != nullptr ? after->OccupiedNode() : Symbol();
  if (taken != node) lineup_.OnRoomFreed(node);
  if (taken.empty()) gang.start.is_broken = true;
  SetTimer(key, gang);
  groups_.MarkChanged(key);
}

// A member that has been steered is pinned by the scheduler's choice, which its bind call will
// bring.
void Gangs::OnVolumesChanged(const Pod& pod) {
  const GroupKey key = groups_.KeyOf(pod);
  Gang* gang = Find(gangs_, key);
  if (gang == nullptr) return;
  groups_.MarkReshaped(key);
  if (!gang->start.awaited.contains(pod.ref.uid)) return;
  const Node* planned = cache_.FindNode(claims_.NodeOf(pod.ref.uid));
  if (planned != nullptr && !VolumeReachOf(pod, cache_).Includes(*planned))
    gang->start.is_broken = true;
}

// Where not all of them can stand, the claim of the job that goes last gives way.
void Gangs::ReviewClaimsOn(const Symbol& node, bool drop_all) {
  std::vector<std::pair<Turn, Symbol>> unsound;
  const auto is_unsound = [&](const Symbol& uid) {
    return drop_all || !claims_.LeaveRoomFor(Checked(cache_.FindPod(uid)), node);
  };
  for (const Symbol& uid : claims_.PodsOn(node)) {
    if (is_unsound(uid))
      unsound.emplace_back(StateOf(groups_.KeyOf(Checked(cache_.FindPod(uid)))).turn, uid);
  }
  std::ranges::sort(unsound, std::greater());
  for (const auto& [turn, uid] : unsound) {
    if (!is_unsound(uid)) continue;
    const GroupKey key = groups_.KeyOf(Checked(cache_.FindPod(uid)));
    Gang& gang = Checked(Find(gangs_, key));
    DropClaim(gang, uid);
    lineup_.OnRoomFreed(node);
    gang.start.is_broken = true;
    groups_.MarkChanged(key);
  }
}

}  // namespace muster
