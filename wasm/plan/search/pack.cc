#include "plan/search/pack.h"

#include <algorithm>
#include <ranges>
#include <tuple>

#include "plan/search/choose.h"
#include "plan/search/room_tree.h"

namespace muster::plan {
namespace {

// Members of one set that are placed at once.
struct Batch {
  std::size_t set;
  std::int32_t count;

  bool operator==(const Batch&) const = default;
};
using Order = std::vector<Batch>;

// Small members go after large ones, so that they cannot take the nodes that those need. The last
// order is for jobs that do not fit whole: what must be placed, and then the smallest.
std::vector<Order> OrdersToTry(const Problem& problem, const Supply& supply) {
  Order scarcest_first;
  for (const std::size_t set : ScarcestFirst(problem, supply)) {
    scarcest_first.push_back({set, problem.pod_sets[set].count});
  }

  Order largest_first = scarcest_first;
  std::ranges::sort(largest_first, {}, [&](const Batch& batch) {
    return std::pair(supply.room[batch.set], batch.set);
  });

  Order most_members;
  for (const Batch& batch : largest_first) {
    most_members.push_back({batch.set, problem.pod_sets[batch.set].at_least});
  }
  for (const Batch& batch : std::views::reverse(largest_first)) {
    most_members.push_back({batch.set, batch.count - problem.pod_sets[batch.set].at_least});
  }
  std::erase_if(most_members, [](const Batch& batch) { return batch.count == 0; });

  std::vector orders = {scarcest_first, largest_first, most_members};
  orders.erase(std::unique(orders.begin(), orders.end()), orders.end());
  return orders;
}

bool IsPlacement(const Problem& problem, const Shares& shares) {
  Wanted wanted = AllWanted(problem);
  for (const Share& share : shares) wanted[share.set].least -= share.members;
  return CountMembers(shares) >= FewestMembers(problem) &&
         std::ranges::all_of(wanted, [](const Range& range) { return range.least <= 0; });
}

Packing Try(Ledger& ledger, const Nodes& nodes, const Order& order, Fit fit, std::int64_t& steps) {
  Packing packing;
  for (const Batch& batch : order) {
    const RoomTree tree(ledger, batch.set, nodes, steps);
    const bool is_last = &batch == &order.back();
    const Shares shares = Choose(ledger, tree, batch.count, is_last ? Fit::kTightest : fit);
    packing.shares.insert(packing.shares.end(), shares.begin(), shares.end());
  }
  packing.members = CountMembers(packing.shares);
  packing.spread = ledger.spread();
  for (const Share& share : packing.shares) ledger.Remove(share);
  return IsPlacement(ledger.problem(), packing.shares) ? packing : Packing{};
}

// More members, or else fewer preferred domains, or else fewer domains from the widest level down.
bool IsBetter(const Problem& problem, const Packing& a, const Packing& b) {
  if (a.members != b.members || a.members == 0) return a.members > b.members;
  const std::size_t preferred = DepthOf(problem.preferred_level);
  return std::tie(a.spread[preferred], a.spread) < std::tie(b.spread[preferred], b.spread);
}

}  // namespace

std::vector<std::size_t> ScarcestFirst(const Problem& problem, const Supply& supply) {
  constexpr std::int64_t kPrecision = 1024;
  std::vector<std::size_t> sets;
  for (std::size_t set = 0; set < problem.pod_sets.size(); ++set) {
    if (problem.pod_sets[set].count > 0) sets.push_back(set);
  }
  std::ranges::sort(sets, {}, [&](std::size_t set) {
    return std::pair(supply.room[set] * kPrecision / problem.pod_sets[set].count, set);
  });
  return sets;
}

Packing Pack(Ledger& ledger, const Nodes& nodes, const Supply& supply, std::int64_t most,
             std::int64_t& steps) {
  const Problem& problem = ledger.problem();
  Packing best;
  for (const Order& order : OrdersToTry(problem, supply)) {
    for (const Fit fit : {Fit::kTightest, Fit::kRoomiest}) {
      if (fit == Fit::kRoomiest && problem.levels.empty()) continue;
      Packing packing = Try(ledger, nodes, order, fit, steps);
      if (IsBetter(problem, packing, best)) best = std::move(packing);
    }
    if (best.members == most) break;
  }
  return best;
}

Shares Gather(Ledger& ledger, const Nodes& nodes, const Shares& shares, std::int64_t& steps) {
  std::vector<Shares> by_set(ledger.problem().pod_sets.size());
  for (const Share& share : shares) {
    ledger.Add(share);
    by_set[share.set].push_back(share);
  }
  Shares gathered;
  for (std::size_t set = 0; set < by_set.size(); ++set) {
    Shares& own = by_set[set];
    const auto count = static_cast<std::int32_t>(CountMembers(own));
    for (const Share& share : own) ledger.Remove(share);
    Shares moved = Choose(ledger, RoomTree(ledger, set, nodes, steps), count, Fit::kTightest);
    if (CountMembers(moved) == count) {
      own = std::move(moved);
    } else {
      for (const Share& share : moved) ledger.Remove(share);
      for (const Share& share : own) ledger.Add(share);
    }
    gathered.insert(gathered.end(), own.begin(), own.end());
  }
  return gathered;
}

}  // namespace muster::plan
