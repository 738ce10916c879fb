#pragma once

#include <string>
#include <vector>

namespace muster::shim {

struct SimulateOptions {
  std::vector<std::string> files;
  bool json_output = false;
  bool trace = false;
  bool no_planning = false;
};

// `muster simulate`: runs the files through muster-sim.wasm. Returns the exit code.
int Simulate(const SimulateOptions& options);

}  // namespace muster::shim
