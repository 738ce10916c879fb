// What workload operators make of their objects. Only Kubernetes' own Job controller runs in tests.
#pragma once

#include <vector>

#include "support/json.h"

namespace muster::test {

// The Jobs of a Job or a JobSet, or else the pods of a PyTorchJob, a LeaderWorkerSet or a
// RayCluster, with the operator's names, owners and identifying labels.
std::vector<Json> ObjectsMadeOf(const Json& workload);

}  // namespace muster::test
