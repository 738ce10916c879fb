// Does this job fit, and where?
#pragma once

#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "plan/problem.h"

namespace muster::plan {

// For each pod set, the index of a node for each member that is placed. They are in the order of the
// topology, so that neighbouring ranks can be given neighbouring nodes.
struct Placement {
  std::vector<std::vector<std::size_t>> nodes_by_set;
};

// A proof that there is no placement, and how near the best try comes.
struct Shortfall {
  // The set that is short of room even on its own. Nothing if the sets only fail together.
  std::optional<std::size_t> pod_set;
  std::int32_t needed = 0;  // Members of that set, or else of the job.
  std::int32_t room = 0;    // For how many of those there is room, which is fewer.
  // With a required level: a node of the domain that `room` is about, unless there are no nodes.
  std::optional<std::size_t> node_in_best_domain;
};

// The steps ran out before there was either.
struct Undecided {};

using Outcome = std::variant<Placement, Shortfall, Undecided>;

// Takes its work off `steps`, about one for each node that it looks at for one set. Only a job of
// several sets can need a search, which stops when they are used up.
Outcome Place(const Problem& problem, std::int64_t& steps);

}  // namespace muster::plan
