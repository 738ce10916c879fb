// Which kinds of object make pods.
#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "sim/workloads/operators.h"

namespace muster::sim {

// Reads the objects that are neither pods nor nodes, and that the module does not watch.
class WorkloadReader {
 public:
  // Nothing for one that makes no pods in the model. The reader fails on one that would on a
  // cluster.
  std::optional<Workload> Read(json::Reader& in, std::string_view kind,
                               std::string_view api_version, Findings& findings);

 private:
  void ReadRuntime(json::Reader& in, bool is_namespaced, Findings& findings);

  std::shared_ptr<TrainingRuntimes> runtimes_ = std::make_shared<TrainingRuntimes>();
};

// Whether an owner of this kind replaces a pod that is deleted.
bool ReplacesPods(std::string_view kind);

}  // namespace muster::sim
