// Where a job that does not fit will fit soonest.
#pragma once

#include <cstdint>
#include <expected>

#include "plan/room.h"
#include "plan/survey.h"

namespace muster {

struct SoonestRequest {
  const HashSet<Symbol>& barred;  // Nodes.
  const Footprint& previous;      // What it has drained so far.
  // It will not trade that for a known start, which may be far off.
  bool keeps_to_previous = false;
  // Pods with no known end that have run since before then have outlasted one wait already.
  Millis shuns_pods_before = 0;
};

// By the known ends if those are enough, or else on the nodes with the least to wait for. The error
// is a pod in the way that never ends, or null if the barred nodes are what it lacks.
std::expected<Footprint, const Pod*> SoonestRoom(Survey survey, const Room& room,
                                                 const SoonestRequest& request, Millis now,
                                                 std::int64_t& steps);

}  // namespace muster
