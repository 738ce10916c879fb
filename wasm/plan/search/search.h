// A complete search for the placement with the most members, which can be paused.
//
// It goes from node to node and tries each way to fill one. A way is a count for each set, so equal
// members are never told apart. What the earlier nodes leave to the later ones is a state, and no
// state is explored twice, so neither are the orders of equal nodes. Of states that differ only in
// the set with the most members, only the furthest counts: a few servers beside any number of
// workers make a few states for each node, even if no two nodes are alike.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "plan/search/bound.h"
#include "plan/search/ledger.h"
#include "plan/search/topology.h"

namespace muster::plan {

class Search {
 public:
  // The ledger has no members added. Memory grows in step with the steps that are taken.
  Search(const Ledger& ledger, const Bound& bound, Nodes nodes, std::int64_t& steps);

  // Takes one turn, and returns any placement of at least `target` members that it comes upon. The
  // target never falls, and rises above each placement.
  std::optional<Shares> Advance(std::int64_t target, std::int64_t& steps);
  // There is no placement that meets the last target, other than those that were returned.
  bool is_exhausted() const { return path_.empty(); }

 private:
  struct State {
    Wanted wanted;
    std::int64_t placed = 0;
    std::vector<std::size_t> seats;  // Those taken that later nodes have too, in order.
  };

  // One node on the path.
  struct Visit {
    State before;
    std::vector<std::int32_t> fill;  // For each of `sets_`. Empty until the first is tried.
  };

  void OrderNodes();
  void OrderSets();
  bool NextFill(Visit& visit, std::size_t node);
  std::optional<std::size_t> LastToGiveWay(const Visit& visit, std::size_t node) const;
  std::int32_t RoomLeft(const Visit& visit, std::size_t set, std::size_t node) const;
  bool WastesRoom(const Visit& visit, std::size_t node) const;
  State After(const Visit& visit, std::size_t position) const;
  bool IsNew(const State& state, std::size_t position, std::int64_t& steps);
  Shares SharesOnPath() const;

  const Ledger& ledger_;
  const Problem& problem_;
  const Bound& bound_;
  Nodes nodes_;
  std::vector<std::size_t> sets_;  // Large members first, but last the set with the most.
  std::vector<Supply> tails_;
  std::map<std::size_t, std::size_t> last_position_of_seat_;
  // For each position and the rest of a state, the fewest members that the last set has had left.
  std::vector<std::map<std::vector<std::size_t>, std::int32_t>> explored_;
  std::vector<Visit> path_;
  // What the latest fill leaves of its node, and the seats taken with it.
  Amounts free_;
  std::vector<std::size_t> seats_;
};

}  // namespace muster::plan
