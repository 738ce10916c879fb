#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "cache/cache.h"
#include "load/load_tracker.h"
#include "plan/claims.h"
#include "plan/job.h"
#include "plan/layout.h"
#include "plan/search/problem.h"

namespace muster {

// A job and the nodes that it may use, turned into the numbers that the search works on.
struct Survey {
  // What one amount of the problem counts: a resource, or else a host port.
  struct Dimension {
    Symbol resource;
    HostPort port;

    bool operator==(const Dimension&) const = default;
  };

  // What the job likes in a node counts for more than the node's load, which is from 0 to 100.
  static constexpr std::int32_t kPerLiking = 101;

  plan::Problem problem;  // Its nodes have no room until one of the two below gives them some.
  std::vector<Dimension> dimensions;
  std::vector<const NodeInfo*> nodes;  // Those of the problem. Valid until the cache changes.

  // What is neither taken nor claimed.
  void TakeFreeRoom(const Claims& claims);
  // What there would be if every pod left.
  void TakeAllRoom();
};

// How much is lost if the node is used. Free devices count first, so that nodes which are in use
// fill up and empty ones stay whole.
std::int64_t WorthOf(const NodeInfo& info, const Usage& claimed);

// `layout` must have a level for the job's required topology.
Survey SurveyFor(const Job& job, const Cache& cache, const Layout& layout, const LoadTracker& load,
                 Millis now);

}  // namespace muster
