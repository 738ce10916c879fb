#include "plan/search/ledger.h"

#include <algorithm>
#include <limits>

#include "base/check.h"
#include "plan/search/topology.h"

namespace muster::plan {

std::int64_t CountMembers(const Shares& shares) {
  std::int64_t members = 0;
  for (const Share& share : shares) members += share.members;
  return members;
}

std::int32_t TimesThatFit(const Amounts& request, std::span<const std::int64_t> free,
                          std::int32_t limit) {
  std::int64_t times = limit;
  for (std::size_t d = 0; d < request.size(); ++d) {
    if (request[d] > free[d]) return 0;
    if (request[d] > 0) times = std::min(times, free[d] / request[d]);
  }
  return static_cast<std::int32_t>(times);
}

Ledger::Ledger(const Problem& problem)
    : problem_(problem), free_(problem.free), seats_(problem), spread_(problem.levels.size() + 1) {
  for (const Problem::Domains& level : problem.levels) members_.emplace_back(CountDomains(level));
  for (std::size_t node = 0; node < problem.nodes.size(); ++node) {
    if (problem.nodes[node].has_members) CountInDomains(node, 1);
  }
}

std::int32_t Ledger::RoomOn(std::size_t set, std::size_t node) const {
  const Problem::PodSet& pods = problem_.pod_sets[set];
  if (pods.preference[node] == Problem::PodSet::kBarred) return 0;
  const bool needs_seat = !pods.anti_affinities.empty() && seats_.AreNeeded(set, node);
  if (needs_seat && !seats_.AreFree(set, node)) return 0;
  return TimesThatFit(pods.request,
                      std::span(free_).subspan(node * problem_.dimensions, problem_.dimensions),
                      needs_seat ? 1 : std::numeric_limits<std::int32_t>::max());
}

bool Ledger::HasMembers(std::size_t level, std::size_t node) const {
  return members_[level][DomainOf(problem_.levels[level], node)] > 0;
}

void Ledger::Add(const Share& share) {
  Check(share.members > 0 && share.members <= RoomOn(share.set, share.node));
  seats_.Take(share.set, share.node);
  Book(share, share.members);
}

void Ledger::Remove(const Share& share) {
  seats_.Release(share.set, share.node);
  Book(share, -share.members);
}

void Ledger::Book(const Share& share, std::int32_t change) {
  const Amounts& request = problem_.pod_sets[share.set].request;
  for (std::size_t d = 0; d < problem_.dimensions; ++d) {
    free_[share.node * problem_.dimensions + d] -= change * request[d];
  }
  CountInDomains(share.node, change);
}

void Ledger::CountInDomains(std::size_t node, std::int32_t change) {
  for (std::size_t level = 0; level < members_.size(); ++level) {
    std::int64_t& members = members_[level][DomainOf(problem_.levels[level], node)];
    if (members == 0) ++spread_[DepthOf(level)];
    members += change;
    if (members == 0) --spread_[DepthOf(level)];
  }
}

}  // namespace muster::plan
