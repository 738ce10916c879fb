#pragma once

#include <set>
#include <string>
#include <vector>

#include "protocol/fit_question.h"
#include "protocol/replies.h"
#include "sim/fit/candidate.h"
#include "sim/fit/cluster_copy.h"

namespace muster::sim {

// What could keep a job from starting although the module has a plan for it. Each is a phrase.
std::set<std::string> Doubts(const Candidate& candidate, const protocol::FitQuestion& question,
                             const ClusterCopy::Facts& cluster,
                             const std::vector<protocol::GroupView>& groups);

}  // namespace muster::sim
