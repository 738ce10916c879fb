#pragma once

#include <cstdint>
#include <expected>
#include <functional>
#include <string>
#include <string_view>

#include "sim/history/outcome.h"
#include "sim/scenario/simulation.h"

namespace muster::sim {

// Reads a CSV file or a recording, for the cluster that the scenario describes. If that has no
// nodes, a recording's own are kept.
std::expected<History, std::string> ReadHistory(std::string_view text, const Symbol& file,
                                                const Scenario& scenario);

struct PlayHooks {
  Tracer trace;
  // Called every so often, with the time since the start and the number of jobs that have ended.
  std::function<void(Millis elapsed, std::int64_t ended)> progress;
};

// Carries out the scenario's steps while the history's jobs arrive, and goes on until no more of
// them can end.
std::expected<Played, std::string> Play(Scenario scenario, const History& history,
                                        const PlayHooks& hooks);

}  // namespace muster::sim
