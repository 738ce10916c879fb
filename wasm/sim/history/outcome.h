// What came of a history under one policy. Times are on the history's scale.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/containers.h"
#include "sim/history/history.h"

namespace muster::sim {

// From the binding of a job's last pod.
struct Stint {
  Millis start = 0;
  Millis end = 0;
  Tally<Symbol> nodes;
};

struct Fate {
  std::vector<Stint> evicted;
  std::optional<Stint> finished;
  std::string why_not;
};

// It holds until the next.
struct GpuCount {
  Millis at = 0;
  Amount used = 0;
  Amount total = 0;
};

struct Played {
  std::string policy;       // The name of its settings, or empty.
  std::vector<Fate> fates;  // One for each job of the history.
  std::vector<GpuCount> gpus;
  Notes notes;
  std::vector<std::string> failures;
};

}  // namespace muster::sim
