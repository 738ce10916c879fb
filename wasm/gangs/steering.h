#pragma once

#include <functional>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "gangs/gang.h"
#include "groups/group_manager.h"
#include "plan/planner.h"

namespace muster {

// The nodes in which kube-scheduler has found room for a pod.
using Offer = std::span<const Symbol>;

// With more pods than this on their way to their nodes, whatever else costs a write gives way.
inline constexpr std::int64_t kRush = 32;

// Whether the cluster is so large that an offer may be only a sample.
bool MayBeSampled(const Cache& cache);

// Answers one offer for one pod, so that the scheduler carries the plans out. A node that is
// missing from a sample proves nothing by itself.
class Steering {
 public:
  // Whether a pod's claim may change places with that of the pod that is steered.
  using Partners = std::function<bool(const Symbol& uid)>;

  // `kept` is the reserved room that the pod must leave free, unless its claim is there.
  Steering(const Cache& cache, const Planner& planner, Claims& claims, const Pod& pod,
           TopologyRequest topology, const Footprint& kept,
           std::span<const Exclusion> exclusions = {})
      : cache_(cache),
        planner_(planner),
        claims_(claims),
        pod_(pod),
        topology_(std::move(topology)),
        kept_(kept),
        exclusions_(exclusions) {}

  // For a pod with a claim: the nodes that it may go to, which are none if the offer misses its
  // plan. Its claim may move, or change places with that of a pod like it: a member of its gang, or
  // else one of the `strangers`.
  std::vector<Symbol> Steer(const Start& start, Offer offer, const Partners& strangers, Millis now);
  // Whether its claim is now on the node where the scheduler has put it.
  bool Follow(const Start& start, const Symbol& node);

  // Whether, after a miss, it is clear that the scheduler will not offer the planned node.
  [[nodiscard]] bool HasSeenAllItCanGet(const Start& start, Offer offer, Millis now) const;
  static Millis WhenToAskAgain(const Start& start, Offer offer, Millis now);
  // Where the cache sees room for the pod, but the offer has none.
  [[nodiscard]] NodeSet MissingFrom(Offer offer) const;

  // For a pod without a claim. `anchor` is the node of another member, if one has a node.
  [[nodiscard]] bool MayTakeFreely(const Symbol& node, const Symbol& anchor) const;
  [[nodiscard]] bool IsInRequiredDomain(const Symbol& node, const Symbol& anchor) const;

 private:
  [[nodiscard]] bool KeepsToPlan(const Start& start) const;
  [[nodiscard]] bool MayUse(const Pod& member, const Symbol& node) const;
  // A partner of the same shape whose claim is there, if each may use the other's node.
  [[nodiscard]] const Pod* TwinOn(const Symbol& node, const Partners& partners) const;
  bool SwapForOne(Offer offer, const Partners& partners);
  // To unclaimed room.
  bool MoveToOne(Offer offer);
  // Those in its claim's domain of the narrowest level. They are sorted, so that members that are
  // offered the same nodes take the same.
  [[nodiscard]] std::vector<Symbol> Nearby(Offer offer) const;
  [[nodiscard]] const Layout& layout() const {
    if (layout_ == nullptr) layout_ = &planner_.LayoutFor(topology_.required, topology_.preferred);
    return *layout_;
  }

  const Cache& cache_;
  const Planner& planner_;
  Claims& claims_;
  const Pod& pod_;
  TopologyRequest topology_;
  const Footprint& kept_;
  std::span<const Exclusion> exclusions_;
  mutable const Layout* layout_ = nullptr;
};

}  // namespace muster
