// The program muster-sim, apart from its files.
#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "base/time.h"
#include "protocol/exit_codes.h"

namespace muster::sim {

struct Console {
  using Sink = std::function<void(std::string_view)>;

  // Passes the whole input to the sink, and returns false if it cannot be read.
  std::function<bool(const Sink&)> read;
  Sink out;
  Sink err;
  // The real time, which only decides when progress is shown.
  std::function<Millis()> clock = [] { return Millis{0}; };
};

// The arguments are in options.h. Returns the exit code.
int RunCommand(std::span<const std::string_view> arguments, const Console& console);

}  // namespace muster::sim
