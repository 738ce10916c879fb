#include "plan/search/place.h"

#include <algorithm>

#include "base/check.h"
#include "plan/search/bound.h"
#include "plan/search/choose.h"
#include "plan/search/ledger.h"
#include "plan/search/mixed.h"
#include "plan/search/room_tree.h"
#include "plan/search/shortfall.h"
#include "plan/search/topology.h"

namespace muster::plan {
namespace {

void CheckShape(const Problem& problem) {
  const std::size_t nodes = problem.nodes.size();
  Check(problem.free.size() == nodes * problem.dimensions);
  for (const Problem::PodSet& set : problem.pod_sets) {
    Check(0 <= set.at_least && set.at_least <= set.count && set.preference.size() == nodes);
    Check(set.request.size() == problem.dimensions);
    for (const std::size_t rule : set.anti_affinities) Check(rule < problem.anti_affinities.size());
  }
  for (const Problem::Domains& level : problem.levels) {
    Check(level.size() == nodes && (nodes == 0 || std::ranges::min(level) >= 0));
  }
  for (const Problem::Domains& domains : problem.anti_affinities) Check(domains.size() == nodes);
  Check(DepthOf(problem.required_level) <= problem.levels.size());
  Check(DepthOf(problem.preferred_level) <= problem.levels.size());
}

Verdict Decide(Ledger& ledger, const Nodes& nodes, std::int64_t& steps) {
  const Problem& problem = ledger.problem();
  if (AllMembers(problem) == 0) {
    Shortfall shortfall{.needed = static_cast<std::int32_t>(FewestMembers(problem))};
    if (problem.required_level && !nodes.empty()) shortfall.node_in_best_domain = nodes.front();
    return shortfall;
  }
  const Problem::PodSet& set = problem.pod_sets.front();
  if (problem.pod_sets.size() > 1 || !IsCountedExactly(set) || set.count < problem.needed) {
    return PlaceMixed(ledger, nodes, steps);
  }
  const RoomTree tree(ledger, 0, nodes, steps);
  if (const auto shortfall = ShortfallOfSet(problem, tree)) return *shortfall;
  return Choose(ledger, tree, set.count, Fit::kTightest);
}

Placement InOrderOf(const Nodes& nodes, Shares shares, std::size_t sets) {
  std::vector<std::size_t> position(nodes.size());
  for (std::size_t i = 0; i < nodes.size(); ++i) position[nodes[i]] = i;
  std::ranges::sort(shares, {}, [&](const Share& share) { return position[share.node]; });
  Placement placement;
  placement.nodes_by_set.resize(sets);
  for (const Share& share : shares) {
    Nodes& own = placement.nodes_by_set[share.set];
    own.insert(own.end(), static_cast<std::size_t>(share.members), share.node);
  }
  return placement;
}

}  // namespace

Outcome Place(const Problem& problem, std::int64_t& steps) {
  CheckShape(problem);
  Ledger ledger(problem);
  const Nodes nodes = InTopologyOrder(problem);
  Verdict verdict = Decide(ledger, nodes, steps);
  if (Shares* shares = std::get_if<Shares>(&verdict)) {
    return InOrderOf(nodes, std::move(*shares), problem.pod_sets.size());
  }
  if (const Shortfall* shortfall = std::get_if<Shortfall>(&verdict)) return *shortfall;
  return Undecided{};
}

}  // namespace muster::plan
