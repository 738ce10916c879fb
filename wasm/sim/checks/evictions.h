// Whether an eviction keeps to the rules, by accounts that share nothing with the module's.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "queue/settings.h"
#include "sim/cluster/api_server.h"

namespace muster::sim {

// The moment when all victims are marked, and none is deleted yet.
struct Eviction {
  GroupKey victim;
  GroupKey preemptor;  // It has no name if a predecessor of the module chose the victims.
  const QueueSettings& settings;
  std::vector<const Pod*> preemptors_pods;
  std::vector<const Pod*> running;  // With those that may have run when the victims were chosen.
};

// The rule that is broken, if any.
std::optional<std::string> FaultOf(const Eviction& eviction, const ApiServer& server);

// By the pod's label, or else by its namespace.
Queue QueueOf(const Pod& pod, const QueueSettings& settings);

}  // namespace muster::sim
