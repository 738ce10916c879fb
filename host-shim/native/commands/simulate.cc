#include "commands/simulate.h"

#include <algorithm>
#include <cstdlib>
#include <optional>

#include "commands/progress.h"
#include "files/descriptor.h"
#include "files/text_file.h"
#include "json/scan.h"
#include "protocol/exit_codes.h"
#include "runtime/sandbox.h"
#include "stream/files.h"
#include "stream/text_form.h"
#include "support/failure.h"
#include "support/log.h"

namespace muster::shim {
namespace {

// All that WebAssembly can address.
constexpr SandboxLimits kLimits{.memory_bytes = std::int64_t{4} << 30};

std::string NameOf(const std::string& file) { return file == "-" ? "standard input" : file; }

// It has no name, so nothing is left behind however the program ends.
Descriptor TemporaryFile() {
  std::string path = std::filesystem::temp_directory_path() / "muster-XXXXXX";
  Descriptor file(::mkstemp(path.data()));
  if (file.get() < 0) throw Failure("cannot create ", path, ": ", LastSystemError());
  ::unlink(path.c_str());
  return file;
}

// The sandbox gets no files. It reads them all from its input, and is told where each ends.
class Bundle {
 public:
  explicit Bundle(Sandbox::Command& command) : command_(command) {
    command.input = Concat("/proc/self/fd/", copy_.get());
  }

  void Add(const SimulateOptions& options) {
    std::vector<std::string> files = options.files;
    const std::string jobs = options.jobs.empty() ? "" : ReadText(options.jobs);
    if (files.empty() && options.jobs != "-" && !StartsWithObject(jobs)) files = {"-"};
    if (!options.jobs.empty()) AddText("--jobs", options.jobs, jobs);
    for (const std::string& file : options.settings) {
      const std::string settings = ReadObjectFile(file, "a settings file");
      AddText("--settings", file, settings.empty() ? "{}" : settings);
    }
    if (options.files.empty() && !files.empty() && !jobs.empty() && ::isatty(STDIN_FILENO) != 0)
      throw Failure("name a file with the nodes to play the jobs on");
    for (const std::string& file : files) AddScenario(file);
  }

 private:
  void AddText(const char* flag, const std::string& file, std::string_view text) {
    Write(file, text);
    EndFile(flag, file);
  }

  // An empty file is what a failed kubectl leaves, and would pass for an empty cluster.
  void AddScenario(const std::string& file) {
    bool blank = true;
    ReadAsJson(file, [&](std::string_view bytes) {
      Write(file, bytes);
      blank = blank && std::ranges::all_of(bytes, json::IsSpace);
    });
    if (blank) throw Failure(NameOf(file), " has no objects or steps");
    EndFile("--file", file);
  }

  void Write(const std::string& file, std::string_view bytes) {
    if (!WriteAll(copy_.get(), bytes))
      throw Failure("cannot write a temporary copy of ", file, ": ", LastSystemError());
    size_ += bytes.size();
  }

  void EndFile(const char* flag, const std::string& file) {
    command_.arguments.insert(command_.arguments.end(),
                              {flag, Concat(std::exchange(size_, 0)), NameOf(file)});
  }

  Sandbox::Command& command_;
  Descriptor copy_ = TemporaryFile();
  std::uint64_t size_ = 0;  // Of the file being added.
};

Sandbox LoadSimulator() {
  const Progress progress("compiling");
  return {SharedFile("muster-sim.wasm"), kLimits};
}

}  // namespace

int Simulate(const SimulateOptions& options) {
  Sandbox::Command command{.arguments = {"-o", options.format}};
  if (options.trace) command.arguments.emplace_back("--trace");
  if (options.no_planning) command.arguments.emplace_back("--no-planning");
  if (options.preemption) command.arguments.emplace_back("--preemption");
  if (CanDrawProgress() && !options.trace) command.arguments.emplace_back("--bar");
  Bundle bundle(command);
  try {
    const bool is_typed = ::isatty(STDIN_FILENO) != 0 &&
                          (options.files.empty() || std::ranges::count(options.files, "-") != 0);
    std::optional<Progress> progress;
    if (!is_typed) progress.emplace("reading");
    bundle.Add(options);
  } catch (const Failure& failure) {
    LogFailure(failure.what());
    return sim::kExitBadInput;
  }
  return LoadSimulator().Run(command);
}

}  // namespace muster::shim
