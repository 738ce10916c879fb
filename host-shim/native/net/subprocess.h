#pragma once

#include <map>
#include <stop_token>
#include <string>
#include <vector>

#include "base/time.h"

namespace muster::shim {

// A program to run, with no shell and none of our files or sockets.
struct Subprocess {
  std::vector<std::string> command;
  std::map<std::string, std::string> environment;  // On top of our own.
  bool shares_input = false;
  bool shares_errors = false;
  Millis timeout = kNever;

  struct Outcome {
    std::string problem;  // Such as "exited with code 1"; empty after a success.
    bool missing = false;
    std::string output;
    std::string errors;
  };

  // Blocks until it ends. It is killed at the time-out, on `stop`, or once it has printed 1 MiB.
  [[nodiscard]] Outcome Run(const std::stop_token& stop) const;
};

}  // namespace muster::shim
