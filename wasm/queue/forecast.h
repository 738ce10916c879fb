// The queue, played forward over the ends that are known.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "queue/dispatcher.h"

namespace muster {

// It assumes that no job comes, that none is preempted, and that each takes its whole run time.
struct Forecast {
  struct Start {
    Millis at = 0;
    std::vector<Symbol> nodes;
  };

  HashMap<GroupKey, Start> starts;
  // For each pool in which jobs are left, the UID of a pod whose end they depend on.
  std::map<std::uint32_t, Symbol> depends_on;
  bool is_cut_short = false;  // The steps ran out.
};

Forecast PlayForward(const Dispatcher& dispatcher, const Situation& present, std::int64_t& steps);

}  // namespace muster
