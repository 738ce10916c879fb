#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.h"
#include "files/descriptor.h"
#include "support/paths.h"

namespace muster::test {

// A child process, with a pipe to its input and its output in files. It gets SIGTERM when this
// object goes, or when the test program dies.
class Process {
 public:
  // Each of `environment` is "NAME=value", on top of this process's own.
  explicit Process(const std::vector<std::string>& command,
                   const std::vector<std::string>& environment = {});
  ~Process();

  void Write(std::string_view input) const;
  void CloseInput() { input_ = shim::Descriptor(); }
  void Signal(int signal) const;
  bool Running();
  // The exit code, or 128 plus the signal. Throws if the process outlasts `limit`.
  int Wait(Millis limit = 2 * kMinute);

  [[nodiscard]] pid_t pid() const { return pid_; }
  [[nodiscard]] std::string Out() const;
  [[nodiscard]] std::string Err() const;

 private:
  Scratch scratch_;
  shim::Descriptor input_;
  pid_t pid_ = -1;
  std::optional<int> exit_code_;
};

struct Ran {
  int exit_code;
  std::string out;
  std::string err;
};

Ran Run(const std::vector<std::string>& command, std::string_view input = {},
        const std::vector<std::string>& environment = {});

// Polls until `condition` holds, and returns false if it still does not after `limit`.
bool Eventually(const std::function<bool()>& condition, Millis limit = 90 * kSecond);

}  // namespace muster::test
