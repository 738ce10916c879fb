#pragma once

#include <string>
#include <vector>

#include "commands/mirror.h"

namespace muster::shim {

struct FitOptions {
  std::vector<std::string> files;
  std::string settings_file;
  bool preemption = false;
};

// `muster fit`: shows the cluster and the manifests to muster-sim.wasm, which says what would
// become of them. It writes nothing to the cluster. Returns the exit code.
int Fit(const Sandbox& sandbox, const ViewOptions& view, const FitOptions& options);

}  // namespace muster::shim
