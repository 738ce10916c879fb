// Orders in which to try candidates. No one of them is best for every cluster.
#pragma once

#include <vector>

#include "plan/survey.h"
#include "preempt/candidates.h"

namespace muster {

using Order = std::vector<const Candidate*>;

// The index of each of a survey's nodes, by name.
using NodeIndexes = HashMap<Symbol, std::size_t>;

// By their own cost; and node by node, by what it costs to make room for a member there, where a
// gang's cost counts in full, or is shared among its nodes. It leaves the survey as it was.
std::vector<Order> OrdersFor(const std::vector<Candidate>& candidates, Survey& survey,
                             const NodeIndexes& indexes);

}  // namespace muster
