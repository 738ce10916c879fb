// The three forms of a report on a history, under one policy or several.
#pragma once

#include <span>
#include <string>

#include "sim/history/outcome.h"

namespace muster::sim {

// The figures side by side, and the jobs that never ran.
std::string ReportAsText(const History& history, std::span<const Played> policies);
// Each job's times.
std::string ReportAsCsv(const History& history, std::span<const Played> policies);
// All that is known, with GPU use over time.
std::string ReportAsJson(const History& history, std::span<const Played> policies);

// Lines on where the runs depart from the input.
std::string NotesOn(const History& history, std::span<const Played> policies);

}  // namespace muster::sim
