#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "files/descriptor.h"
#include "runtime/sandbox.h"

namespace muster::shim {

// One run of muster-sim.wasm. The sandbox gets no files: it reads them all from its input, and is
// told where each ends. Each member throws a Failure that names the file.
class Simulator {
 public:
  explicit Simulator(const std::string& format);

  void AddFlag(const char* flag) { command_.arguments.emplace_back(flag); }
  // `flag` gives its role, as in wasm/sim/options.h.
  void AddText(const char* flag, const std::string& name, std::string_view text);
  void AddSettings(const std::string& file);
  void AddScenario(const std::string& file);

  // Returns the exit code.
  [[nodiscard]] int Run() const;

 private:
  void Write(const std::string& file, std::string_view bytes);
  void EndFile(const char* flag, const std::string& file);

  Descriptor copy_;
  Sandbox::Command command_;
  std::uint64_t size_ = 0;  // Of the file being added.
};

}  // namespace muster::shim
