// At most how many members of several sets some nodes can hold. Every proof rests on this.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "plan/search/ledger.h"
#include "plan/search/topology.h"

namespace muster::plan {

// How many members of one set are to be placed.
struct Range {
  std::int32_t least = 0;
  std::int32_t most = 0;
};
using Wanted = std::vector<Range>;  // By set.

Wanted AllWanted(const Problem& problem);
std::int64_t AllMembers(const Problem& problem);
// The fewest members that a placement may have.
std::int64_t FewestMembers(const Problem& problem);

// What some nodes have in all, as if it could be moved between them.
struct Supply {
  std::vector<std::int64_t> room;  // For each set, were it alone and no seats shared by nodes.
  Amounts free;
  std::vector<std::int64_t> seats;  // For each anti-affinity: for how many of its sets' members.
  std::int64_t smallest = 0;        // Room for members that ask the least of every dimension.
};

// Both take a step for each node and set, and expect a ledger with no members added.
Supply SupplyOf(const Ledger& ledger, const Nodes& nodes, std::int64_t& steps);
// Element i is the supply of the nodes from i on. The last is that of none.
std::vector<Supply> SuppliesOfTails(const Ledger& ledger, const Nodes& nodes, std::int64_t& steps);

class Bound {
 public:
  explicit Bound(const Problem& problem);

  // No placement has more members. Nothing if none gives each set its least.
  std::optional<std::int64_t> Most(const Supply& supply, const Wanted& wanted) const;

 private:
  // Something that members use up: a dimension, or the seats of an anti-affinity.
  struct Use {
    std::size_t set;
    std::int64_t amount;
  };
  using Uses = std::vector<Use>;  // Of every set. Of those that use any, the least amount first.

  static std::optional<std::int64_t> MostWithin(std::int64_t stock, const Uses& uses,
                                                const Supply& supply, const Wanted& wanted);

  std::vector<Uses> by_dimension_;
  std::vector<Uses> by_anti_affinity_;
};

}  // namespace muster::plan
