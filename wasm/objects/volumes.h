// What ties a pod to the nodes that can reach its storage.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "base/interned.h"
#include "kube/selectors.h"
#include "objects/object_head.h"

namespace muster {

// A PersistentVolumeClaim.
struct VolumeClaim : ObjectHead {
  Symbol volume;         // Empty until it is bound.
  Symbol selected_node;  // Until then: the one for which the scheduler has asked for a volume.
};

// A PersistentVolume.
struct Volume : ObjectHead {
  ObjectName claim;
  std::optional<NodeSelector> node_affinity;
};

// The volume claims that a pod names, in its own namespace.
struct ClaimNames {
  std::vector<Symbol> names;
  bool has_disk = false;  // One that it names without a claim, and that the scheduler counts.

  [[nodiscard]] std::uint32_t hash() const { return HashAll(names, has_disk); }
  bool operator==(const ClaimNames&) const = default;
};

VolumeClaim ReadVolumeClaim(json::Reader& in, std::string_view& resource_version);
Volume ReadVolume(json::Reader& in, std::string_view& resource_version);
// From a pod's `spec.volumes`.
ClaimNames ReadClaimNames(json::Reader& in, const Symbol& pod_name);

}  // namespace muster
