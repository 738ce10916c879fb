// The job that is asked about.
#pragma once

#include <expected>
#include <map>
#include <string>
#include <vector>

#include "sim/scenario/scenario.h"

namespace muster::sim {

// What the API server and the controllers would make of some manifests, before any pod runs.
struct Candidate {
  std::vector<Pod> pods;
  std::vector<GroupDocument> groups;
  std::map<Symbol, PriorityClass> priority_classes;  // The default one also has no name.
  std::vector<std::string> later;                    // A line on each set of pods that is put off.
  Notes notes;
};

// The error is for input that is not manifests, or that makes no pod.
std::expected<Candidate, std::string> MakeCandidate(Scenario manifests);

}  // namespace muster::sim
