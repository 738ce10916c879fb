// Plans a job that counting cannot decide: one of several sets, or of several anti-affinities.
#pragma once

#include <cstdint>
#include <variant>

#include "plan/search/ledger.h"
#include "plan/search/place.h"
#include "plan/search/topology.h"

namespace muster::plan {

using Verdict = std::variant<Shares, Shortfall, Undecided>;

// The job has members, and `nodes` are all of the problem's, in the order of the topology.
Verdict PlaceMixed(Ledger& ledger, const Nodes& nodes, std::int64_t& steps);

}  // namespace muster::plan
