#pragma once

#include <expected>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/command.h"
#include "sim/fit/fit.h"
#include "sim/history/history.h"
#include "sim/options.h"
#include "sim/scenario/scenario.h"

namespace muster::sim {

// All that muster-sim is given.
struct Input {
  Scenario scenario;
  std::optional<History> history;
  std::optional<LiveCluster> cluster;
  std::vector<Step> policies;  // One `configure` for each settings file.
};

// Cuts the console's input into the files, and reads each. The error names its place.
std::expected<Input, std::string> ReadInput(std::span<const InputFile> files,
                                            const Console& console,
                                            const std::function<void(std::string)>& on_progress);

}  // namespace muster::sim
