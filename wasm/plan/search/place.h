// Does this job fit, and where?
#pragma once

#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "plan/search/problem.h"

namespace muster::plan {

// For each pod set, the index of a node for each member that is placed. They are in the order of
// the topology, so that neighbouring ranks can be given neighbouring nodes.
struct Placement {
  std::vector<std::vector<std::size_t>> nodes_by_set;
};

// A proof that there is no placement, and how near the best try comes.
struct Shortfall {
  // The set that is short of room even on its own, in every domain of a required level. Nothing if
  // the sets only fail together, or if the one that is short has several anti-affinities.
  std::optional<std::size_t> pod_set;
  // Members of that set that any placement has, or else of the job. At least 1.
  std::int32_t needed = 0;
  // For how many of those there is room, which is fewer. Exact with `pod_set`, and without it only
  // an upper bound: "at most".
  std::int32_t room = 0;
  // With a required level: a node of the domain that `room` is about, unless there are no nodes.
  std::optional<std::size_t> node_in_best_domain;
};

// The steps ran out before there was either.
struct Undecided {};

using Outcome = std::variant<Placement, Shortfall, Undecided>;

// Places as many members as it finds room for, and at least one. Unless the steps run out, no
// placement has more. Among those, it keeps to few preferred domains, and then to the tightest
// domain of the narrowest level that holds the job, or else to few domains on each level. Domains
// with members come first. For one set the preferred domains are the fewest possible, unless it has
// several anti-affinities, or one whose domains neither contain them nor lie within them.
//
// Takes its work off `steps`, about one for each node that it looks at for one set. Only a job of
// several sets or anti-affinities can need a search, which stops when they are used up. The rest is
// a few passes over the nodes for each set and level, which are always made: `steps` may end below
// 0.
Outcome Place(const Problem& problem, std::int64_t& steps);

}  // namespace muster::plan
