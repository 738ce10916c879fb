#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "base/time.h"
#include "runtime/module.h"

namespace muster::shim {

struct SandboxLimits {
  std::int64_t memory_bytes = std::int64_t{1} << 30;
  Millis call_deadline = 10 * kSecond;  // With kNever, the code runs without its checks.
};

// A compiled .wasm file, run under wasmtime. It gets no files, sockets or environment. All members
// throw Failure if the file is not what they need.
class Sandbox {
 public:
  struct Command {
    std::vector<std::string> arguments;
    // Empty for this process's own.
    std::filesystem::path input;
    std::filesystem::path output;
  };

  Sandbox(const std::filesystem::path& wasm, SandboxLimits limits);
  ~Sandbox();

  // A fresh instance of a reactor with Muster's ABI. It must not outlive the sandbox.
  [[nodiscard]] std::unique_ptr<Module> Instantiate() const;

  // Runs a WASI command to its end, with no deadline, and returns its exit code.
  [[nodiscard]] int Run(const Command& command) const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

// A file of share/muster, found from this program's own place.
std::filesystem::path SharedFile(std::string_view name);

}  // namespace muster::shim
