#pragma once

#include <expected>
#include <string>
#include <string_view>

#include "sim/history/history.h"

namespace muster::sim {

// Finds the jobs, and the nodes, in a recording of `muster run`, or in several that were joined
// oldest first. The error names the place.
std::expected<History, std::string> ReadRecordedJobs(std::string_view text, const Symbol& file);

}  // namespace muster::sim
