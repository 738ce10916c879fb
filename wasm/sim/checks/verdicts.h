#pragma once

#include <span>

#include "protocol/replies.h"
#include "sim/checks/checks.h"
#include "sim/checks/room.h"

namespace muster::sim {

// Whether searching the cluster after every step is quick enough.
bool IsSmall(const ApiServer& server);

// Holds what the planner says of its gangs against a search of the cluster. The module must have
// been shown the cluster as it is, and have no tick due. `is_ours` is for the waiting pods.
void CheckVerdicts(std::span<const protocol::GroupView> groups, const ApiServer& server,
                   const PodFilter& is_ours, Checks& checks);

}  // namespace muster::sim
