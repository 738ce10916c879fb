#include "plan/search/shortfall.h"

#include <algorithm>

namespace muster::plan {
namespace {

std::optional<std::size_t> NodeIn(const Problem& problem, const Domain* home) {
  if (!problem.required_level || !home) return std::nullopt;
  return home->spots.front().node;
}

}  // namespace

std::optional<Shortfall> ShortfallOfSet(const Problem& problem, const RoomTree& tree) {
  const Problem::PodSet& set = problem.pod_sets[tree.set()];
  const std::int64_t spare = AllMembers(problem) - FewestMembers(problem);
  if (spare < 0) return std::nullopt;  // It is members that the job lacks.
  const std::int64_t needed = std::max<std::int64_t>(set.at_least, set.count - spare);
  const Domain* best = tree.RoomiestHome();
  const std::int64_t room = best ? best->room : 0;
  if (room >= needed) return std::nullopt;
  return Shortfall{.pod_set = tree.set(),
                   .needed = static_cast<std::int32_t>(needed),
                   .room = static_cast<std::int32_t>(room),
                   .node_in_best_domain = NodeIn(problem, best)};
}

Shortfall ShortfallOfJob(const Ledger& ledger, const Bound& bound, std::span<const Domain> homes,
                         std::int64_t& steps) {
  const Problem& problem = ledger.problem();
  const std::int64_t needed = FewestMembers(problem);
  Wanted any = AllWanted(problem);
  for (Range& range : any) range.least = 0;

  const Domain* best = nullptr;
  std::int64_t best_room = 0;
  for (const Domain& home : homes) {
    const Supply supply = SupplyOf(ledger, home.nodes(), steps);
    std::int64_t room = needed;
    for (std::size_t set = 0; set < any.size(); ++set) {
      room -= std::max<std::int64_t>(problem.pod_sets[set].at_least - supply.room[set], 0);
    }
    room = std::min({room, needed - 1, bound.Most(supply, any).value_or(0)});
    if (!best || room > best_room) {
      best = &home;
      best_room = room;
    }
  }
  return {.needed = static_cast<std::int32_t>(needed),
          .room = static_cast<std::int32_t>(best_room),
          .node_in_best_domain = NodeIn(problem, best)};
}

}  // namespace muster::plan
