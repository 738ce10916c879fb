// The built modules, with meters that give the same readings on any machine.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace muster::test {

struct Cost {
  std::uint64_t fuel = 0;  // About one for each instruction.
  std::uint64_t memory = 0;
};

// muster.wasm, with the memory that `muster` gives it. A trap throws, and so does a call that burns
// more fuel than fits in `muster`'s deadline.
class MeteredModule {
 public:
  MeteredModule();
  ~MeteredModule();

  // Whether muster_input grants a buffer of that size.
  bool Grants(std::size_t size);
  // The output is valid until the next call.
  std::string_view Call(std::string_view input);
  // So far.
  Cost cost();

  class Guest;

 private:
  std::unique_ptr<Guest> guest_;
};

struct MeteredRun {
  int exit_code = 0;
  std::string output;  // Both streams.
  Cost cost;
};

// Runs a WASI command under the same caps. Each of its reads gets `read_size` bytes at most.
MeteredRun RunMetered(const std::string& module, std::string_view input,
                      std::size_t read_size = SIZE_MAX, std::vector<std::string> arguments = {});

}  // namespace muster::test
