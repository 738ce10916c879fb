#include "commands/simulate.h"

#include <unistd.h>

#include <algorithm>
#include <optional>

#include "commands/progress.h"
#include "commands/simulator.h"
#include "files/text_file.h"
#include "protocol/exit_codes.h"
#include "stream/text_form.h"
#include "support/failure.h"
#include "support/log.h"

namespace muster::shim {
namespace {

void AddFiles(Simulator& simulator, const SimulateOptions& options) {
  std::vector<std::string> files = options.files;
  const std::string jobs = options.jobs.empty() ? "" : ReadText(options.jobs);
  if (files.empty() && options.jobs != "-" && !StartsWithObject(jobs)) files = {"-"};
  if (!options.jobs.empty()) simulator.AddText("--jobs", options.jobs, jobs);
  for (const std::string& file : options.settings) simulator.AddSettings(file);
  if (options.files.empty() && !files.empty() && !jobs.empty() && ::isatty(STDIN_FILENO) != 0)
    throw Failure("name a file with the nodes to play the jobs on");
  for (const std::string& file : files) simulator.AddScenario(file);
}

}  // namespace

int Simulate(const SimulateOptions& options) {
  Simulator simulator(options.format);
  if (options.trace) simulator.AddFlag("--trace");
  if (options.no_planning) simulator.AddFlag("--no-planning");
  if (options.preemption) simulator.AddFlag("--preemption");
  if (CanDrawProgress() && !options.trace) simulator.AddFlag("--bar");
  try {
    const bool is_typed = ::isatty(STDIN_FILENO) != 0 &&
                          (options.files.empty() || std::ranges::count(options.files, "-") != 0);
    std::optional<Progress> progress;
    if (!is_typed) progress.emplace("reading");
    AddFiles(simulator, options);
  } catch (const Failure& failure) {
    LogFailure(failure.what());
    return sim::kExitBadInput;
  }
  return simulator.Run();
}

}  // namespace muster::shim
