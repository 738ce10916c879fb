#pragma once

#include <string>
#include <vector>

#include "sim/model/model.h"
#include "sim/scenario/steps.h"

namespace muster::sim {

// A line for each expectation that does not hold, with expected against actual.
std::vector<std::string> Verify(const step::Assert& assertion, Model& model);

}  // namespace muster::sim
