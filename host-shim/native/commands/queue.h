#pragma once

#include <string>
#include <vector>

#include "commands/mirror.h"

namespace muster::shim {

struct QueueOptions {
  bool watch = false;
  std::vector<std::string> scheduler_names = {"muster"};
};

// `muster queue`: prints the jobs that wait, with what Muster has told their pods. It writes
// nothing to the cluster.
void PrintQueue(const Sandbox& sandbox, const ViewOptions& view, const QueueOptions& options);

}  // namespace muster::shim
