// Each reads the spec of a kind of workload, and sets how its parts are made.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "sim/workloads/templates.h"

namespace muster::sim {

// The specs of Kubeflow Trainer's runtimes. Those of the whole cluster have no namespace.
using TrainingRuntimes = std::map<ObjectName, std::string>;

struct SpecContext {
  json::Reader& in;
  Workload& workload;
  Findings& findings;
  // It is whole by the time that parts are made.
  std::shared_ptr<const TrainingRuntimes> runtimes;
};

void ReadJob(const SpecContext& context);
void ReadDeployment(const SpecContext& context);
void ReadReplicaSet(const SpecContext& context);
void ReadStatefulSet(const SpecContext& context);
void ReadJobSet(const SpecContext& context);
void ReadKubeflowJob(const SpecContext& context);
void ReadTrainJob(const SpecContext& context);
void ReadLeaderWorkerSet(const SpecContext& context);
void ReadRayCluster(const SpecContext& context);
void ReadRayJob(const SpecContext& context);
void ReadRayService(const SpecContext& context);
void ReadVolcanoJob(const SpecContext& context);

}  // namespace muster::sim
