#pragma once

#include <expected>
#include <string>
#include <vector>

#include "protocol/fit_question.h"
#include "sim/fit/answer.h"
#include "sim/scenario/scenario.h"

namespace muster::sim {

struct LiveCluster {
  protocol::FitQuestion question;
  std::string snapshot;
};

// Submits the manifests to a copy of the cluster, and tells what its module decides. `policies` are
// the running Muster's settings, if they are known. The error is for bad input.
std::expected<FitAnswer, std::string> Fit(const LiveCluster& cluster, Scenario manifests,
                                          const std::vector<Step>& policies);

}  // namespace muster::sim
