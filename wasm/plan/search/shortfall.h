// Says what a job is short of.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "plan/search/bound.h"
#include "plan/search/place.h"
#include "plan/search/room_tree.h"

namespace muster::plan {

// A proof, if the tree's set has too little room even though all the other sets were placed whole.
// The set is counted exactly.
std::optional<Shortfall> ShortfallOfSet(const Problem& problem, const RoomTree& tree);

// How near the best of the homes may come, for a job that is proven not to fit any.
Shortfall ShortfallOfJob(const Ledger& ledger, const Bound& bound, std::span<const Domain> homes,
                         std::int64_t& steps);

}  // namespace muster::plan
