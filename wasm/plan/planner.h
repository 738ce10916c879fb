#pragma once

#include <cstdint>
#include <expected>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "cache/cache.h"
#include "load/load_tracker.h"
#include "plan/job.h"
#include "plan/layout.h"
#include "plan/survey.h"
#include "plan/verdict.h"

namespace muster {

// For each pod set of a job, a node for each member that can start, in the order of the topology.
using Plan = std::vector<std::vector<Symbol>>;

// Works out a job's whole placement, in the room that is left. What it cannot
// check can only take options away, so its "no" is certain, and its plan is a hope that the
// scheduler confirms.
class Planner {
 public:
  // `topology` is the setting: node labels, widest first, or nothing for the known providers'.
  Planner(const Cache& cache, const LoadTracker& load,
          const std::optional<std::vector<Symbol>>& topology)
      : cache_(cache), load_(load), topology_(topology) {}

  // Each takes its work off `steps`, about one for each look at a node, but finishes in any case.
  std::expected<Plan, Verdict> PlanFor(const Job& job, const Room& room, const Footprint& kept,
                                       Millis now, std::int64_t& steps) const;
  // With the room that is free.
  std::expected<Survey, Verdict> SurveyOf(const Job& job, const Room& room, Millis now,
                                          std::int64_t& steps) const;

  // The topology as a job with these keys sees it. Valid until the next call.
  [[nodiscard]] const Layout& LayoutFor(const Symbol& required, const Symbol& preferred) const;
  // Call it when a node comes, goes or is relabelled, and when the setting changes.
  void ForgetLayouts() {
    layouts_.clear();
    terrains_.clear();
  }

 private:
  [[nodiscard]] std::shared_ptr<const Terrain> TerrainOf(const Job& job,
                                                         const Layout& layout) const;

  const Cache& cache_;
  const LoadTracker& load_;
  const std::optional<std::vector<Symbol>>& topology_;
  mutable std::map<std::vector<Symbol>, Layout> layouts_;  // By their keys.
  mutable std::vector<std::shared_ptr<const Terrain>> terrains_;
  mutable std::int64_t nodes_version_ = 0;  // The cache's, when those were made.
};

}  // namespace muster
