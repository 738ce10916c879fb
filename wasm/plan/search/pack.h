// Places several sets greedily, one after the other. A failure proves nothing.
#pragma once

#include <cstdint>
#include <vector>

#include "plan/search/bound.h"
#include "plan/search/ledger.h"
#include "plan/search/topology.h"

namespace muster::plan {

struct Packing {
  Shares shares;
  std::int64_t members = 0;
  std::vector<std::int32_t> spread;  // The ledger's, with the shares added.
};

// The sets that have members, beginning with the one that needs the largest part of its room.
std::vector<std::size_t> ScarcestFirst(const Problem& problem, const Supply& supply);

// The best of a few tries on the nodes of one home, which end when one places `most`. It has no
// members if none was a placement. The ledger is left as it was.
Packing Pack(Ledger& ledger, const Nodes& nodes, const Supply& supply, std::int64_t most,
             std::int64_t& steps);

// Adds to the ledger the same members as in `shares`, which were placed without regard to the
// topology, after moving each set in turn to the best nodes that the others leave it.
Shares Gather(Ledger& ledger, const Nodes& nodes, const Shares& shares, std::int64_t& steps);

}  // namespace muster::plan
