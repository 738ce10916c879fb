#include "plan/claims.h"

#include "base/check.h"

namespace muster {

void Claims::Set(const Pod& pod, const Symbol& node) {
  const Claim claim{node, pod.shape.demand};  // `node` may be that of the claim which is dropped.
  Drop(pod.ref.uid);
  OnNode& on_node = by_node_[claim.node];
  on_node.usage.Count(*claim.demand, +1);
  on_node.pods.insert(pod.ref.uid);
  by_pod_[pod.ref.uid] = claim;
}

void Claims::Drop(const Symbol& uid) {
  const auto dropped = by_pod_.extract(uid);
  if (!dropped) return;
  const auto& [pod, claim] = *dropped;
  OnNode& on_node = Checked(Find(by_node_, claim.node));
  on_node.usage.Count(*claim.demand, -1);
  on_node.pods.erase(pod);
  if (on_node.pods.empty()) by_node_.erase(claim.node);
}

Symbol Claims::NodeOf(const Symbol& uid) const {
  const Claim* claim = Find(by_pod_, uid);
  return claim != nullptr ? claim->node : Symbol();
}

bool Claims::LeaveRoomFor(const Pod& pod, const Symbol& node, const Usage* kept) const {
  const NodeInfo* info = cache_.FindNodeInfo(node);
  if (info == nullptr || !info->node || pod.constraints().IsKeptOffByCordon(*info->node))
    return false;
  const Claim* own = Find(by_pod_, pod.ref.uid);
  const bool has_claim = own != nullptr && own->node == node;
  if (!has_claim && kept == nullptr) return !IsKnownNotToFit(pod.shape, info, UsageOf(node));
  Usage of_others = UsageOf(node);
  if (has_claim) of_others.Count(*own->demand, -1);
  else of_others.Add(*kept);
  return !IsKnownNotToFit(pod.shape, info, of_others);
}

const Claims::OnNode& Claims::On(const Symbol& node) const {
  static const auto* const none = new OnNode;
  const OnNode* on_node = Find(by_node_, node);
  return on_node != nullptr ? *on_node : *none;
}

}  // namespace muster
