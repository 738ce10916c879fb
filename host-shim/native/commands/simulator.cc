#include "commands/simulator.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "commands/progress.h"
#include "files/text_file.h"
#include "files/text_reader.h"
#include "json/scan.h"
#include "stream/files.h"
#include "support/failure.h"

namespace muster::shim {
namespace {

// All that WebAssembly can address.
constexpr SandboxLimits kLimits{.memory_bytes = std::int64_t{4} << 30, .call_deadline = kNever};

// It has no name, so nothing is left behind however the program ends.
Descriptor TemporaryFile() {
  std::string path = std::filesystem::temp_directory_path() / "muster-XXXXXX";
  Descriptor file(::mkstemp(path.data()));
  if (file.get() < 0) throw Failure("cannot create ", path, ": ", LastSystemError());
  ::unlink(path.c_str());
  return file;
}

Sandbox Load() {
  const Progress progress("compiling");
  return {SharedFile("muster-sim.wasm"), kLimits};
}

}  // namespace

Simulator::Simulator(const std::string& format)
    : copy_(TemporaryFile()),
      command_{.arguments = {"-o", format}, .input = Concat("/proc/self/fd/", copy_.get())} {}

void Simulator::AddText(const char* flag, const std::string& name, std::string_view text) {
  Write(name, text);
  EndFile(flag, name);
}

void Simulator::AddSettings(const std::string& file) {
  const std::string settings = ReadObjectFile(file, "a settings file");
  AddText("--settings", file, settings.empty() ? "{}" : settings);
}

// An empty file is what a failed kubectl leaves, and would pass for an empty cluster.
void Simulator::AddScenario(const std::string& file) {
  bool blank = true;
  ReadAsJson(file, [&](std::string_view bytes) {
    Write(file, bytes);
    blank = blank && std::ranges::all_of(bytes, json::IsSpace);
  });
  if (blank) throw Failure(InputFile::NameOf(file), " has no objects or steps");
  EndFile("--file", file);
}

int Simulator::Run() const { return Load().Run(command_); }

void Simulator::Write(const std::string& file, std::string_view bytes) {
  if (!WriteAll(copy_.get(), bytes))
    throw Failure("cannot write a temporary copy of ", file, ": ", LastSystemError());
  size_ += bytes.size();
}

void Simulator::EndFile(const char* flag, const std::string& file) {
  command_.arguments.insert(command_.arguments.end(),
                            {flag, Concat(std::exchange(size_, 0)), InputFile::NameOf(file)});
}

}  // namespace muster::shim
