#pragma once

#include <compare>

#include "base/symbol.h"

namespace muster {

// How close together a gang's members must be, or would like to be.
struct TopologyRequest {
  Symbol required;   // The key of a node label. All members go to nodes with one value of it.
  Symbol preferred;  // They go to as few values as can be.
  // The name of a setting of another scheduler that asks for more than Muster can honour.
  Symbol unsupported;

  [[nodiscard]] bool NamesLevel() const { return !required.empty() || !preferred.empty(); }
  bool operator==(const TopologyRequest&) const = default;
  std::strong_ordering operator<=>(const TopologyRequest&) const = default;
};

}  // namespace muster
