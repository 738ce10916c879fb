#include "plan/search/room_tree.h"

#include <algorithm>
#include <tuple>

namespace muster::plan {
namespace {

void Count(Ledger& ledger, std::size_t set, Domain& domain) {
  for (const Spot& spot : domain.spots) {
    domain.room += spot.room;
    if (spot.room > 0 && (!domain.first_to_fill || FillsBefore(spot, *domain.first_to_fill))) {
      domain.first_to_fill = &spot;
    }
  }
  if (HasSeats(ledger, set)) domain.room = RoomCounter(ledger, set).Add(domain.spots);
}

}  // namespace

bool FillsBefore(const Spot& a, const Spot& b) {
  return std::tie(a.worth, b.preference, a.node) < std::tie(b.worth, a.preference, b.node);
}

RoomCounter::~RoomCounter() {
  for (const std::size_t node : seated_) ledger_.seats().Release(set_, node);
}

std::int64_t RoomCounter::Add(std::span<const Spot> spots) {
  const bool has_seats = HasSeats(ledger_, set_);
  std::int64_t room = 0;
  for (const Spot& spot : spots) {
    if (has_seats && spot.room > 0) {
      if (!ledger_.seats().AreFree(set_, spot.node)) continue;
      ledger_.seats().Take(set_, spot.node);
      seated_.push_back(spot.node);
    }
    room += spot.room;
  }
  return room;
}

Nodes Domain::nodes() const {
  Nodes nodes(spots.size());
  std::ranges::transform(spots, nodes.begin(), &Spot::node);
  return nodes;
}

RoomTree::RoomTree(Ledger& ledger, std::size_t set, const Nodes& nodes, std::int64_t& steps)
    : set_(set),
      home_depth_(DepthOf(ledger.problem().required_level)),
      by_depth_(ledger.problem().levels.size() + 1) {
  const Problem& problem = ledger.problem();
  steps -= std::ssize(nodes);
  spots_.reserve(nodes.size());
  for (const std::size_t node : nodes) {
    spots_.push_back({.node = node,
                      .room = ledger.RoomOn(set, node),
                      .preference = problem.pod_sets[set].preference[node],
                      .worth = problem.nodes[node].worth});
  }
  Count(ledger, set, by_depth_[0].emplace_back(Domain{.spots = spots_}));
  for (std::size_t level = 0; level < problem.levels.size(); ++level) Divide(ledger, level);
}

const Domain* RoomTree::RoomiestHome() const {
  return homes().empty() ? nullptr : &*std::ranges::max_element(homes(), {}, &Domain::room);
}

// Makes the domains of `level` from those of the level before.
void RoomTree::Divide(Ledger& ledger, std::size_t level) {
  const auto number = [&numbers = ledger.problem().levels[level]](const Spot& spot) {
    return numbers[spot.node];
  };
  const std::size_t depth = DepthOf(level);
  std::vector<Domain>& domains = by_depth_[depth];
  domains.reserve(spots_.size());  // So that they never move.
  for (Domain& parent : by_depth_[depth - 1]) {
    const std::size_t first_child = domains.size();
    for (auto begin = parent.spots.begin(); begin != parent.spots.end();) {
      const auto end = std::find_if(begin + 1, parent.spots.end(), [&](const Spot& spot) {
        return number(spot) != number(*begin);
      });
      Domain& domain = domains.emplace_back();
      domain.spots = {begin, end};
      Count(ledger, set_, domain);
      domain.depth = depth;
      domain.closeness = ledger.HasMembers(level, begin->node) ? depth : parent.closeness;
      domain.parent = &parent;
      begin = end;
    }
    parent.first_child = domains.data() + first_child;
    parent.child_count = domains.size() - first_child;
  }
}

}  // namespace muster::plan
