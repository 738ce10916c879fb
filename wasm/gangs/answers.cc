// What the scheduler is told about a gang.
#include <algorithm>
#include <iterator>

#include "base/check.h"
#include "gangs/gangs.h"

namespace muster {
namespace {

using enum GangState;

void RuleOut(std::vector<Exclusion>& exclusions, const Pod& pod, const NodeSet& nodes) {
  auto exclusion =
      std::ranges::find_if(exclusions, [&](const Exclusion& each) { return each.AppliesTo(pod); });
  if (exclusion == exclusions.end())
    exclusion = exclusions.insert(exclusion, {pod.shape, pod.volume_claims});
  NodeSet all;
  std::ranges::set_union(exclusion->nodes->names, nodes.names, std::back_inserter(all.names));
  exclusion->nodes = Interned(std::move(all));
}

bool TakesAnyNode(const Gang& gang) {
  return !gang.start.topology.NamesLevel() && !gang.start.may_have_rivals &&
         !gang.start.nominates && gang.exclusions.empty();
}

std::optional<Refusal> RefusalFor(Verdict::Kind verdict) {
  using enum Verdict::Kind;
  switch (verdict) {
    case kUnknown: return std::nullopt;
    case kNeverFits: return Refusal::kNeverFits;
    case kDoesNotFit:
    case kReserved:
    case kPreempting: return Refusal::kDoesNotFit;
    case kQueueFull:
    case kAboveLimit:
    case kUnknownQueue: return Refusal::kNoQuota;
  }
  std::unreachable();
}

}  // namespace

void Gangs::NoteOffer(Millis now) {
  if (std::exchange(last_offer_, now)) return;
  for (const auto& [key, gang] : gangs_) {
    if (gang.state == kWaiting && IsPlanned(key)) groups_.MarkChanged(key);
  }
}

// A few pods are soon done with.
void Gangs::NoteRetries(Millis now) {
  constexpr Millis kLongestGap = 300;
  if (settings_.planning && groups_.waiting_pods() > kRush) lull_ = now + kLongestGap;
}

Gangs::Admission Gangs::Admit(const Pod& pod, std::optional<Offer> offer, Millis now) {
  const GroupKey key = groups_.KeyOf(pod);
  if (!claims_.NodeOf(pod.ref.uid).empty())
    return offer ? Steer(pod, key, *offer, now) : Admission{};
  if (offer) EndRestIfOffered(pod, key, now);
  Admission admission{WhyNotNow(key)};
  if (offer && !admission.refusal) admission = AdmitFreely(pod, key, *offer, now);
  if (admission.refusal == Refusal::kDoesNotFit && WasTried(pod)) NoteRetries(now);
  return admission;
}

// A gang that rests because the scheduler had a node for none of its members has kept nothing from
// anyone. When the scheduler finds one, what it lacked has come free, and nothing else tells of
// that.
void Gangs::EndRestIfOffered(const Pod& pod, const GroupKey& key, Millis now) {
  Gang* gang = Find(gangs_, key);
  if (gang == nullptr || gang->state != kBackingOff || UnfitBecause(pod).empty()) return;
  if (!gang->at_last_expiry || gang->at_last_expiry->placed > 0) return;
  Apply(GangEvent::kRested, key, *gang, now);
  groups_.MarkChanged(key);
}

std::optional<Refusal> Gangs::WhyNotNow(const GroupKey& key) const {
  const Group* group = groups_.FindGroup(key);
  if (group == nullptr) return std::nullopt;
  const Minimum minimum = groups_.MinimumOf(key, *group);
  if (const auto obstacle = WhyNotWhole(*group, minimum)) return obstacle;
  if (NextStartsAlone(*group, minimum)) return std::nullopt;
  switch (StateOf(key).state) {
    case kYielding: return Refusal::kOtherGangFirst;
    case kBackingOff: return Refusal::kBackingOff;
    case kClaimed: return Refusal::kDoesNotFit;
    case kHolding: return std::nullopt;
    case kIdle:
    case kWaiting: break;
  }
  const auto verdict = VerdictOn(key);
  if (!verdict) return Refusal::kNotPlanned;
  return RefusalFor(*verdict);
}

Gangs::Admission Gangs::Steer(const Pod& pod, const GroupKey& key, Offer offer, Millis now) {
  Gang& gang = Checked(Find(gangs_, key));
  Start& start = gang.start;
  const Symbol& uid = pod.ref.uid;
  // One that comes again has been through a failure on the scheduler's side, which is no progress.
  const bool comes_again = start.steered.erase(uid) != 0;
  start.awaited.erase(uid);
  start.to_requeue.erase(uid);

  const Symbol planned = claims_.NodeOf(uid);
  const Footprint kept = LeewayOf(pod, key, now).kept;
  Steering steering(cache_, planner_, claims_, pod, TopologyOf(key), kept, gang.exclusions);
  std::vector<Symbol> nodes = steering.Steer(start, offer, StrangersFor(pod, gang), now);
  if (!nodes.empty()) {
    start.steered.insert(uid);
    if (claims_.NodeOf(uid) != planned)
      lineup_.OnClaimMoved(pod, planned, claims_.NodeOf(uid), now);
    if (!comes_again) NoteProgress(key, gang, now);
    return {.nodes = std::move(nodes)};
  }

  start.awaited.insert(uid);
  start.offered_in_vain += std::ssize(offer);
  if (steering.HasSeenAllItCanGet(start, offer, now)) {
    RuleOut(gang.exclusions, pod, steering.MissingFrom(offer));
    start.is_broken = true;
    groups_.MarkChanged(key);
  } else {
    start.to_requeue.insert(uid);
    BeginNominating(start);
    requeues_.SetIfEarlier(key, Steering::WhenToAskAgain(start, offer, now));
  }
  SetTimer(key, gang);
  return {Refusal::kNodeNotOffered};
}

// Only if neither plan depends on its nodes, and no reservation could tell the two pods apart.
Steering::Partners Gangs::StrangersFor(const Pod& member, const Gang& own) const {
  if (!TakesAnyNode(own)) return [](const Symbol& /*uid*/) { return false; };
  return [this, &member, &own](const Symbol& uid) {
    const Pod& other = Checked(cache_.FindPod(uid));
    const Gang& theirs = StateOf(groups_.KeyOf(other));
    return theirs.start.MayMove(uid) && TakesAnyNode(theirs) && member.priority == other.priority &&
           own.start.overtakes == theirs.start.overtakes &&
           groups_.RunTimeOf(member) == groups_.RunTimeOf(other);
  };
}

// While no job waits, the scheduler's word is enough, and its view may be newer than ours.
Gangs::Admission Gangs::AdmitFreely(const Pod& pod, const GroupKey& key, Offer offer, Millis now) {
  const Lineup::Leeway leeway = LeewayOf(pod, key, now);
  if (!leeway.has_quota) return {Refusal::kNoQuota};
  const TopologyRequest topology = TopologyOf(key);
  const bool is_contested = !claims_.empty() || !lineup_.empty();
  if (!is_contested && topology.required.empty()) return {};

  const Steering steering(cache_, planner_, claims_, pod, topology, leeway.kept);
  const Symbol anchor = AnchorOf(key, topology);
  std::vector<Symbol> nodes;
  std::ranges::copy_if(offer, std::back_inserter(nodes),
                       [&](const Symbol& node) { return steering.MayTakeFreely(node, anchor); });
  if (nodes.size() == offer.size()) return {};
  if (!nodes.empty()) return {.nodes = std::move(nodes)};
  // Only the first gets a pod requeued by a plan, and only the second by the mark on its condition.
  const bool gets_plan =
      settings_.planning && (key.empty() || VerdictOn(key) != Verdict::Kind::kUnknown);
  return {gets_plan ? Refusal::kDoesNotFit : Refusal::kRoomTaken};
}

bool Gangs::IsUndecided(const Pod& pod) const {
  const GroupKey key = groups_.KeyOf(pod);
  const GangState state = StateOf(key).state;
  if (!settings_.planning || key.empty() || !IsPlanned(key)) return false;
  if (state != kIdle && state != kWaiting) return false;
  const Group& group = Checked(groups_.FindGroup(key));
  return !WhyNotWhole(group, groups_.MinimumOf(key, group)) &&
         lineup_.dispatcher().IsUndecided(key);
}

// A claim wins over a pod that the scheduler placed in the moment before it was made.
std::optional<Refusal> Gangs::Accept(const Pod& pod, const Symbol& node, Millis now) {
  const GroupKey key = groups_.KeyOf(pod);
  const TopologyRequest topology = TopologyOf(key);
  const Lineup::Leeway leeway = LeewayOf(pod, key, now);
  Steering steering(cache_, planner_, claims_, pod, topology, leeway.kept, StateOf(key).exclusions);
  if (const Symbol planned = claims_.NodeOf(pod.ref.uid); !planned.empty()) {
    Start& start = Checked(Find(gangs_, key)).start;
    if (!steering.Follow(start, node)) {
      start.steered.erase(pod.ref.uid);
      start.awaited.insert(pod.ref.uid);
      SetTimer(key, StateOf(key));
      return Refusal::kRoomTaken;
    }
    if (planned != node) lineup_.OnClaimMoved(pod, planned, node, now);
  } else {
    if (const auto refusal = WhyNotNow(key)) return refusal;
    if (!leeway.has_quota) return Refusal::kNoQuota;
    const Usage* kept = Find(leeway.kept, node);
    const bool is_spoken_for = kept != nullptr || !claims_.PodsOn(node).empty();
    if (is_spoken_for && !claims_.LeaveRoomFor(pod, node, kept)) return Refusal::kRoomTaken;
    // A host that passes no offers on has no way to keep to a topology.
    if (last_offer_ && !steering.IsInRequiredDomain(node, AnchorOf(key, topology)))
      return Refusal::kRoomTaken;
  }

  const Symbol queue = lineup_.accounts().QueueOf(pod.ref.uid);
  if (pod.membership.key.empty() && !queue.empty()) {
    lineup_.journal().OnStarted({pod.ShownJob(),
                                 queue,
                                 pod.created,
                                 {pod.ref.uid},
                                 leeway.before.WhoseRoom(std::span(&node, 1))},
                                now);
  }
  return std::nullopt;
}

Lineup::Leeway Gangs::LeewayOf(const Pod& pod, const GroupKey& key, Millis now) const {
  if (!settings_.planning) return {};
  const Gang& gang = StateOf(key);
  if (gang.state == kClaimed || gang.state == kHolding)
    return lineup_.LeewayOf(pod, gang.turn, now);
  const JobQueue::Entry* entry = lineup_.dispatcher().queue().EntryOf(key);
  const Turn newcomer{false, pod.priority, pod.created, now, key, groups_.RunTimeOf(pod)};
  return lineup_.LeewayOf(pod, entry != nullptr ? entry->turn : newcomer, now);
}

TopologyRequest Gangs::TopologyOf(const GroupKey& key) const {
  const Group* group = groups_.FindGroup(key);
  if (group == nullptr) return {};
  TopologyRequest topology = groups_.MinimumOf(key, *group).topology;
  if (const Gang& gang = StateOf(key); gang.state == kClaimed)
    topology.required = gang.start.required_level;
  return topology;
}

// Each was inside when it was accepted, but nodes can be relabelled.
bool Gangs::HoldsOutsideDomain(const GroupKey& key, const Gang& gang) {
  const TopologyRequest topology = TopologyOf(key);
  if (topology.required.empty() || !last_offer_) return false;
  const Symbol anchor = AnchorOf(key, topology);
  return std::ranges::any_of(gang.held, [&](const Symbol& uid) {
    const Pod& pod = Checked(cache_.FindPod(uid));
    return !Steering(cache_, planner_, claims_, pod, topology, {})
                .IsInRequiredDomain(pod.assumed_node, anchor);
  });
}

// The node of a member that is in a domain, which fixes the required domain for the others.
Symbol Gangs::AnchorOf(const GroupKey& key, const TopologyRequest& topology) const {
  Symbol first;
  if (topology.required.empty()) return first;
  const Group& group = Checked(groups_.FindGroup(key));
  groups_.EachMember(group, [&](const Pod& pod) {
    if (!IsLive(StageOf(pod)) || group.lineages.IsOutdated(pod.membership, pod.created)) return;
    const Symbol& taken = pod.OccupiedNode();
    const Symbol node = taken.empty() ? claims_.NodeOf(pod.ref.uid) : taken;
    const Node* known = cache_.FindNode(node);
    if (known == nullptr || known->labels.Find(topology.required) == nullptr) return;
    if (first.empty() || node < first) first = node;
  });
  return first;
}

}  // namespace muster
