#include "commands/simulate.h"

#include <algorithm>
#include <cstdlib>

#include "files/descriptor.h"
#include "files/text_file.h"
#include "json/scan.h"
#include "protocol/exit_codes.h"
#include "runtime/sandbox.h"
#include "stream/files.h"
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

// Returns how many bytes were appended. An empty file is what a failed kubectl leaves, and would
// pass for an empty cluster.
std::uint64_t AppendAsJson(const std::string& file, const Descriptor& to) {
  std::uint64_t size = 0;
  bool blank = true;
  ReadAsJson(file, [&](std::string_view bytes) {
    if (!WriteAll(to.get(), bytes))
      throw Failure("cannot write a temporary copy of ", file, ": ", LastSystemError());
    size += bytes.size();
    blank = blank && std::ranges::all_of(bytes, json::IsSpace);
  });
  if (blank) throw Failure(NameOf(file), " has no objects or steps");
  return size;
}

}  // namespace

// The sandbox gets no files. It reads them all from its input, and is told where each ends.
int Simulate(const SimulateOptions& options) {
  const Descriptor input = TemporaryFile();
  std::vector<std::string> arguments;
  if (options.json_output) arguments = {"-o", "json"};
  if (options.trace) arguments.emplace_back("--trace");
  if (options.no_planning) arguments.emplace_back("--no-planning");
  try {
    for (const std::string& file : options.files) {
      arguments.insert(arguments.end(),
                       {"--file", Concat(AppendAsJson(file, input)), NameOf(file)});
    }
  } catch (const Failure& failure) {
    LogFailure(failure.what());
    return sim::kExitBadInput;
  }
  return Sandbox(SharedFile("muster-sim.wasm"), kLimits)
      .Run({.arguments = arguments, .input = Concat("/proc/self/fd/", input.get())});
}

}  // namespace muster::shim
