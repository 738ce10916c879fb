#include "plan/search/bound.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace muster::plan {
namespace {

// A sum that got this far bounds nothing.
constexpr std::int64_t kPlenty = std::numeric_limits<std::int64_t>::max();

class SupplyCounter {
 public:
  explicit SupplyCounter(const Ledger& ledger)
      : ledger_(ledger), problem_(ledger.problem()), counted_seats_(ledger.seats().size()) {
    supply_.room.resize(problem_.pod_sets.size());
    supply_.free.resize(problem_.dimensions);
    supply_.seats.resize(problem_.anti_affinities.size());
  }

  const Supply& supply() const { return supply_; }

  void Add(std::size_t node, std::int64_t& steps) {
    steps -= std::ssize(problem_.pod_sets);
    least_request_.assign(supply_.free.size(), kPlenty);
    is_requested_.assign(supply_.free.size(), false);
    bool is_usable = false;
    for (std::size_t set = 0; set < problem_.pod_sets.size(); ++set) {
      const std::int32_t room = ledger_.RoomOn(set, node);
      if (room == 0 || problem_.pod_sets[set].count == 0) continue;
      is_usable = true;
      AddRoom(set, node, room);
    }
    if (!is_usable) return;
    const auto free = problem_.FreeOn(node);
    for (std::size_t d = 0; d < free.size(); ++d) {
      if (is_requested_[d]) supply_.free[d] += std::min(free[d], kPlenty - supply_.free[d]);
    }
    supply_.smallest +=
        TimesThatFit(least_request_, free, std::numeric_limits<std::int32_t>::max());
  }

 private:
  void AddRoom(std::size_t set, std::size_t node, std::int32_t room) {
    const Problem::PodSet& pods = problem_.pod_sets[set];
    supply_.room[set] += room;
    for (std::size_t d = 0; d < pods.request.size(); ++d) {
      least_request_[d] = std::min(least_request_[d], pods.request[d]);
      if (pods.request[d] > 0) is_requested_[d] = true;
    }
    for (const std::size_t rule : pods.anti_affinities) {
      const auto seat = ledger_.seats().Of(rule, node);
      if (!seat) {
        supply_.seats[rule] += room;
      } else if (!counted_seats_[*seat]) {
        counted_seats_[*seat] = true;
        ++supply_.seats[rule];
      }
    }
  }

  const Ledger& ledger_;
  const Problem& problem_;
  Supply supply_;
  std::vector<bool> counted_seats_;
  // Over the sets that have room on the node that is being added.
  Amounts least_request_;
  std::vector<bool> is_requested_;
};

}  // namespace

Wanted AllWanted(const Problem& problem) {
  Wanted wanted;
  for (const Problem::PodSet& set : problem.pod_sets) wanted.push_back({set.at_least, set.count});
  return wanted;
}

std::int64_t AllMembers(const Problem& problem) {
  std::int64_t members = 0;
  for (const Problem::PodSet& set : problem.pod_sets) members += set.count;
  return members;
}

std::int64_t FewestMembers(const Problem& problem) {
  std::int64_t members = 0;
  for (const Problem::PodSet& set : problem.pod_sets) members += set.at_least;
  return std::max<std::int64_t>({members, problem.needed, 1});
}

Supply SupplyOf(const Ledger& ledger, const Nodes& nodes, std::int64_t& steps) {
  SupplyCounter counter(ledger);
  for (const std::size_t node : nodes) counter.Add(node, steps);
  return counter.supply();
}

std::vector<Supply> SuppliesOfTails(const Ledger& ledger, const Nodes& nodes, std::int64_t& steps) {
  SupplyCounter counter(ledger);
  std::vector<Supply> supplies(nodes.size() + 1, counter.supply());
  for (std::size_t i = nodes.size(); i-- > 0;) {
    counter.Add(nodes[i], steps);
    supplies[i] = counter.supply();
  }
  return supplies;
}

Bound::Bound(const Problem& problem)
    : by_dimension_(problem.dimensions), by_anti_affinity_(problem.anti_affinities.size()) {
  for (std::size_t set = 0; set < problem.pod_sets.size(); ++set) {
    const Problem::PodSet& pods = problem.pod_sets[set];
    for (std::size_t d = 0; d < by_dimension_.size(); ++d) {
      by_dimension_[d].push_back({set, pods.request[d]});
    }
    for (Uses& uses : by_anti_affinity_) uses.push_back({set, 0});
    for (const std::size_t rule : pods.anti_affinities) by_anti_affinity_[rule].back().amount = 1;
  }
  for (Uses& uses : by_dimension_) {
    std::ranges::sort(uses, {}, [](const Use& use) { return std::pair(use.amount, use.set); });
  }
}

std::optional<std::int64_t> Bound::Most(const Supply& supply, const Wanted& wanted) const {
  std::int64_t least = 0;
  std::int64_t most = 0;
  for (std::size_t set = 0; set < wanted.size(); ++set) {
    const std::int64_t room = std::min<std::int64_t>(supply.room[set], wanted[set].most);
    if (room < wanted[set].least) return std::nullopt;
    least += wanted[set].least;
    most += room;
  }
  most = std::min(most, supply.smallest);
  for (const auto& [stocks, uses] :
       {std::pair(&supply.free, &by_dimension_), std::pair(&supply.seats, &by_anti_affinity_)}) {
    for (std::size_t i = 0; i < stocks->size(); ++i) {
      if ((*stocks)[i] == kPlenty) continue;
      const auto within = MostWithin((*stocks)[i], (*uses)[i], supply, wanted);
      if (!within) return std::nullopt;
      most = std::min(most, *within);
    }
  }
  return most < least ? std::nullopt : std::optional(most);
}

// Serves each set's least, and then the members that use the least.
std::optional<std::int64_t> Bound::MostWithin(std::int64_t stock, const Uses& uses,
                                              const Supply& supply, const Wanted& wanted) {
  std::int64_t members = 0;
  const auto serve = [&](const Use& use, std::int64_t count) {
    if (use.amount > 0 && count > 0) count = std::min(count, stock / use.amount);
    stock -= count * use.amount;
    members += count;
    return count;
  };
  for (const Use& use : uses) {
    if (serve(use, wanted[use.set].least) < wanted[use.set].least) return std::nullopt;
  }
  for (const Use& use : uses) {
    const auto [least, most] = wanted[use.set];
    serve(use, std::min<std::int64_t>(most, supply.room[use.set]) - least);
  }
  return members;
}

}  // namespace muster::plan
