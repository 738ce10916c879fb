// Judges the planner's answers by trying every placement. It shares no code with the planner.
#pragma once

#include <cstdint>
#include <string>

#include "plan/search/place.h"

namespace muster::test {

// Small enough to try every placement. A seed gives the same problem everywhere.
plan::Problem RandomProblem(std::uint64_t seed);

// Each returns what is wrong, or an empty string.
std::string FaultIn(const plan::Problem& problem, const plan::Placement& placement);
// Plans with ample steps and with `few_steps`, and compares both with the exhaustive search.
std::string FaultInPlanning(const plan::Problem& problem, std::int64_t few_steps);

}  // namespace muster::test
