#include "plan/search/topology.h"

#include <algorithm>
#include <numeric>
#include <ranges>

namespace muster::plan {

std::size_t CountDomains(const Problem::Domains& domains) {
  return domains.empty() ? 0 : static_cast<std::size_t>(std::ranges::max(domains) + 1LL);
}

// A radix sort, with a level for each digit.
Nodes InTopologyOrder(const Problem& problem) {
  Nodes nodes(problem.nodes.size());
  std::iota(nodes.begin(), nodes.end(), std::size_t{0});
  const auto is_sorted = [](const Problem::Domains& level) {
    return std::ranges::is_sorted(level);
  };
  if (std::ranges::all_of(problem.levels, is_sorted)) return nodes;
  Nodes sorted(nodes.size());
  for (const Problem::Domains& level : std::views::reverse(problem.levels)) {
    std::vector<std::size_t> next(CountDomains(level) + 1);
    for (const std::size_t node : nodes) ++next[DomainOf(level, node) + 1];
    std::partial_sum(next.begin(), next.end(), next.begin());
    for (const std::size_t node : nodes) sorted[next[DomainOf(level, node)]++] = node;
    nodes.swap(sorted);
  }
  return nodes;
}

}  // namespace muster::plan
