#include "gangs/steering.h"

#include <algorithm>
#include <iterator>

#include "base/check.h"
#include "gangs/roster.h"
#include "plan/survey.h"

namespace muster {
namespace {

// kube-scheduler's search never stops before it has found this many.
constexpr std::size_t kSmallestSample = 100;
// Each sample starts where the last one ended. After this many turns around the cluster with no
// member steered, a job gives up its order of ranks; and then, its hope for the node.
constexpr std::int64_t kLapsForRanks = 3;
constexpr std::int64_t kLapsForNode = 8;
// The scheduler may not yet have seen what made room for the plan.
constexpr Millis kSchedulersLag = kSecond;

bool IsWhole(Offer offer) { return offer.size() < kSmallestSample; }

Steering::Partners FellowsIn(const Start& start) {
  return [&start](const Symbol& uid) { return start.MayMove(uid); };
}

}  // namespace

bool MayBeSampled(const Cache& cache) {
  return std::cmp_greater(cache.node_count(), kSmallestSample);
}

std::vector<Symbol> Steering::Steer(const Start& start, Offer offer, const Partners& strangers,
                                    Millis now) {
  const Partners fellows = FellowsIn(start);
  const Symbol own = claims_.NodeOf(pod_.ref.uid);
  if (start.is_loose) {
    std::vector<Symbol> open;
    std::ranges::copy_if(offer, std::back_inserter(open), [&](const Symbol& node) {
      return MayTakeFreely(node, own) || TwinOn(node, fellows) != nullptr;
    });
    return open;
  }
  if (std::ranges::count(offer, own) != 0) return {own};

  const bool is_sample = !IsWhole(offer);
  const bool may_yet_come = is_sample ? start.offered_in_vain < kLapsForRanks * cache_.node_count()
                                      : now < start.planned_at + kSchedulersLag;
  if (may_yet_come && KeepsToPlan(start)) return {};
  // A node that is missing from a whole offer is at fault, and is not passed on to another gang.
  const std::vector<Symbol> nearby = Nearby(offer);
  const bool found = MoveToOne(nearby) || SwapForOne(offer, fellows) ||
                     (is_sample && SwapForOne(nearby, strangers));
  if (!found) return {};
  return {claims_.NodeOf(pod_.ref.uid)};
}

// Another node would upset the order of ranks, or part members that are to share one. The second
// is worth a refusal only while few other pods wait for the scheduler.
bool Steering::KeepsToPlan(const Start& start) const {
  if (topology_.NamesLevel() || start.nominates) return true;
  const std::int64_t others =
      claims_.size() - std::ssize(start.awaited) - std::ssize(start.steered);
  return MayBeSampled(cache_) && others <= kRush &&
         claims_.PodsOn(claims_.NodeOf(pod_.ref.uid)).size() > 1;
}

bool Steering::Follow(const Start& start, const Symbol& node) {
  const Symbol own = claims_.NodeOf(pod_.ref.uid);
  if (own == node) return true;
  if (SwapForOne({&node, 1}, FellowsIn(start))) return true;
  if (!MayTakeFreely(node, own)) return false;
  claims_.Set(pod_, node);
  return true;
}

bool Steering::HasSeenAllItCanGet(const Start& start, Offer offer, Millis now) const {
  // A nominated node is offered first, and by itself.
  const bool is_nomination = offer.size() == 1 && offer.front() == pod_.status.nominated_node;
  return now >= start.planned_at + kSchedulersLag && !is_nomination &&
         (IsWhole(offer) || start.offered_in_vain >= kLapsForNode * cache_.node_count());
}

Millis Steering::WhenToAskAgain(const Start& start, Offer offer, Millis now) {
  return IsWhole(offer) ? std::max(now, start.planned_at + kSchedulersLag) : now;
}

NodeSet Steering::MissingFrom(Offer offer) const {
  const HashSet<Symbol> offered(offer.begin(), offer.end());
  return {SortedKeys(cache_.nodes(), [&](const NodeInfo& info) {
    return info.node && !offered.contains(info.node->name) && !WhyNotFit(pod_.shape, &info);
  })};
}

// A node that the cache has yet to hear of may be the one that a waiting job needs.
bool Steering::MayTakeFreely(const Symbol& node, const Symbol& anchor) const {
  if (cache_.node_count() == 0) return true;
  return claims_.LeaveRoomFor(pod_, node, Find(kept_, node)) && IsInRequiredDomain(node, anchor);
}

bool Steering::IsInRequiredDomain(const Symbol& node, const Symbol& anchor) const {
  if (topology_.required.empty()) return true;
  const auto has_label = [&](const Symbol& name) {
    const Node* known = cache_.FindNode(name);
    return known != nullptr && known->labels.Find(topology_.required) != nullptr;
  };
  return has_label(node) &&
         (!has_label(anchor) ||
          layout().AreTogether(node, anchor, layout().LevelOf(topology_.required)));
}

bool Steering::MayUse(const Pod& member, const Symbol& node) const {
  if (member.volume_claims->names.empty() && pod_.volume_claims->names.empty()) return true;
  const Node* known = cache_.FindNode(node);
  return known != nullptr && KindOf(member, cache_, exclusions_).MayUse(*known);
}

const Pod* Steering::TwinOn(const Symbol& node, const Partners& partners) const {
  for (const Symbol& uid : claims_.PodsOn(node)) {
    if (!partners(uid)) continue;
    const Pod& twin = Checked(cache_.FindPod(uid));
    if (twin.shape == pod_.shape && MayUse(twin, claims_.NodeOf(pod_.ref.uid)) &&
        MayUse(pod_, node))
      return &twin;
  }
  return nullptr;
}

bool Steering::SwapForOne(Offer offer, const Partners& partners) {
  for (const Symbol& node : offer) {
    if (const Pod* twin = TwinOn(node, partners)) {
      claims_.Set(*twin, claims_.NodeOf(pod_.ref.uid));
      claims_.Set(pod_, node);
      return true;
    }
  }
  return false;
}

bool Steering::MoveToOne(Offer offer) {
  const Symbol own = claims_.NodeOf(pod_.ref.uid);
  std::optional<std::pair<std::int64_t, Symbol>> best;
  for (const Symbol& node : offer) {
    if (!MayTakeFreely(node, own) || !MayUse(pod_, node)) continue;
    const std::pair choice(WorthOf(Checked(cache_.FindNodeInfo(node)), claims_.UsageOf(node)),
                           node);
    if (!best || choice < *best) best = choice;
  }
  if (best) claims_.Set(pod_, best->second);
  return best.has_value();
}

std::vector<Symbol> Steering::Nearby(Offer offer) const {
  const Symbol own = claims_.NodeOf(pod_.ref.uid);
  std::vector<Symbol> nearby;
  std::ranges::copy_if(offer, std::back_inserter(nearby),
                       [&](const Symbol& node) { return layout().AreTogether(node, own); });
  std::ranges::sort(nearby);
  return nearby;
}

}  // namespace muster
