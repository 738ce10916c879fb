#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "cache/cache.h"

namespace muster {

// The nodes from which a pod can use all its volumes. It does not name them, so it is the same for
// pods whose volumes are in the same places.
struct VolumeReach {
  std::vector<NodeSelector> selectors;  // All must match.

  [[nodiscard]] bool Includes(const Node& node) const;
  [[nodiscard]] std::uint32_t hash() const { return HashAll(selectors); }
  bool operator==(const VolumeReach&) const = default;
};

// A claim or a volume that the cache lacks rules nothing out.
VolumeReach VolumeReachOf(const Pod& pod, const Cache& cache);

// The volume claim whose pods may have another reach after this change, if there is one.
std::optional<ObjectName> ClaimMovedBy(const OtherObject* before, const OtherObject* after);

}  // namespace muster
