#include "cache/volume_reach.h"

#include <algorithm>

namespace muster {
namespace {

std::optional<NodeSelector> NodesFor(const VolumeClaim& claim, const Cache& cache) {
  if (!claim.selected_node.empty()) {
    const Requirement is_selected{Symbol("metadata.name"), Operator::kIn, {claim.selected_node}};
    return NodeSelector{{.on_name = {is_selected}}};
  }
  const auto* volume = cache.FindObject<Volume>(ApiResource::kVolumes, {.name = claim.volume});
  return volume != nullptr ? volume->node_affinity : std::nullopt;
}

// An object that is absent says as little as a blank one.
template <typename T>
T OrBlank(const OtherObject* object) {
  const T* typed = std::get_if<T>(object);
  return typed != nullptr ? *typed : T{};
}

}  // namespace

bool VolumeReach::Includes(const Node& node) const {
  return std::ranges::all_of(
      selectors, [&](const NodeSelector& each) { return Matches(each, node.name, node.labels); });
}

VolumeReach VolumeReachOf(const Pod& pod, const Cache& cache) {
  VolumeReach reach;
  for (const Symbol& name : pod.volume_claims->names) {
    const auto* claim =
        cache.FindObject<VolumeClaim>(ApiResource::kVolumeClaims, {pod.ref.name.ns, name});
    auto nodes = claim != nullptr ? NodesFor(*claim, cache) : std::nullopt;
    if (nodes && std::ranges::count(reach.selectors, *nodes) == 0)
      reach.selectors.push_back(std::move(*nodes));
  }
  return reach;
}

std::optional<ObjectName> ClaimMovedBy(const OtherObject* before, const OtherObject* after) {
  if (const auto was = OrBlank<VolumeClaim>(before), is = OrBlank<VolumeClaim>(after);
      was.volume != is.volume || was.selected_node != is.selected_node) {
    return after != nullptr ? is.name : was.name;
  }
  if (const auto was = OrBlank<Volume>(before), is = OrBlank<Volume>(after);
      was.node_affinity != is.node_affinity || was.claim != is.claim) {
    return is.claim.name.empty() ? was.claim : is.claim;
  }
  return std::nullopt;
}

}  // namespace muster
