#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <string_view>

#include "objects/topology_request.h"

namespace muster {

// A member's place in its job, as its operator numbers it. 0 if that does not.
struct Rank {
  std::int32_t replica = 0;  // A JobSet's Job, or a group of Ray's hosts.
  std::int32_t index = 0;    // Within that.

  bool operator==(const Rank&) const = default;
  std::strong_ordering operator<=>(const Rank&) const = default;
};

// Gathers the labels and annotations that say where a gang's member belongs, Muster's own and those
// of other systems. Each list is in order of precedence.
class PlacementClues {
 public:
  // Where the value of this label or annotation belongs, or null if it is of no interest.
  std::string_view* Label(std::string_view key);
  std::string_view* Annotation(std::string_view key);

  [[nodiscard]] std::string_view lws_worker_index() const;
  [[nodiscard]] Rank ResolveRank() const;
  [[nodiscard]] TopologyRequest ResolveTopology() const;

 private:
  std::array<std::string_view, 2> replica_;
  std::array<std::string_view, 7> index_;
  std::array<std::string_view, 3> required_;
  std::array<std::string_view, 3> preferred_;
  std::array<std::string_view, 5> unsupported_;
};

}  // namespace muster
