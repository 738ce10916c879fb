#pragma once

#include <string>
#include <vector>

namespace muster::shim {

struct SimulateOptions {
  std::vector<std::string> files;  // None stands for standard input, unless `jobs` is a recording.
  std::string jobs;
  std::vector<std::string> settings;
  std::string format = "text";
  bool trace = false;
  bool no_planning = false;
  bool preemption = false;
};

// `muster simulate`: runs the files through muster-sim.wasm. Returns the exit code.
int Simulate(const SimulateOptions& options);

}  // namespace muster::shim
