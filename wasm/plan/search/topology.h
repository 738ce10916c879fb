// The levels as a tree. Depth 0 is the whole cluster, and level n has depth n + 1.
#pragma once

#include <optional>
#include <vector>

#include "plan/search/problem.h"

namespace muster::plan {

using Nodes = std::vector<std::size_t>;

// Without a level it is 0: to stay in one cluster asks for nothing.
inline std::size_t DepthOf(std::optional<std::size_t> level) { return level ? *level + 1 : 0; }

inline std::size_t DomainOf(const Problem::Domains& level, std::size_t node) {
  return static_cast<std::size_t>(level[node]);
}

// One more than the highest number.
std::size_t CountDomains(const Problem::Domains& domains);

// All nodes, by domain on each level and then by index, so that each domain is one run of them.
Nodes InTopologyOrder(const Problem& problem);

}  // namespace muster::plan
