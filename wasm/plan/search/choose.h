// Chooses domains for one pod set, from the widest level down, and then nodes.
#pragma once

#include <cstdint>

#include "plan/search/ledger.h"
#include "plan/search/room_tree.h"

namespace muster::plan {

// Which domain to take, of several that are large enough.
enum class Fit : std::uint8_t {
  kTightest,  // Leaves large domains to other jobs.
  kRoomiest,  // Leaves room beside the members for the job's other sets.
};

// The order of domains of one depth under Fit::kTightest. It has no ties.
bool IsTighter(const Domain* a, const Domain* b);

// Adds `count` members to the ledger, or as many as one home has room for, and returns them. A set
// that is not counted exactly may get fewer.
Shares Choose(Ledger& ledger, const RoomTree& tree, std::int32_t count, Fit fit);

}  // namespace muster::plan
