#include "plan/search/seats.h"

#include <algorithm>

#include "plan/search/topology.h"

namespace muster::plan {

Seats::Seats(const Problem& problem) : problem_(problem) {
  for (const Problem::Domains& domains : problem.anti_affinities) {
    first_.push_back(first_.back() + CountDomains(domains));
  }
  taken_.resize(first_.back());
}

std::optional<std::size_t> Seats::Of(std::size_t anti_affinity, std::size_t node) const {
  const std::int32_t domain = problem_.anti_affinities[anti_affinity][node];
  if (domain == kNoDomain) return std::nullopt;
  return first_[anti_affinity] + static_cast<std::size_t>(domain);
}

bool Seats::AreNeeded(std::size_t set, std::size_t node) const {
  return std::ranges::any_of(problem_.pod_sets[set].anti_affinities,
                             [&](std::size_t rule) { return Of(rule, node).has_value(); });
}

bool Seats::AreFree(std::size_t set, std::size_t node) const {
  return std::ranges::none_of(problem_.pod_sets[set].anti_affinities, [&](std::size_t rule) {
    const auto seat = Of(rule, node);
    return seat && taken_[*seat];
  });
}

void Seats::Mark(std::size_t set, std::size_t node, bool taken) {
  for (const std::size_t rule : problem_.pod_sets[set].anti_affinities) {
    if (const auto seat = Of(rule, node)) taken_[*seat] = taken;
  }
}

}  // namespace muster::plan
