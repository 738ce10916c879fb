#pragma once

#include <string_view>
#include <vector>

#include "sim/command.h"
#include "support/process.h"

namespace muster::test {

// Runs the model in this process, and so under the sanitizers.
inline Ran SimulateJson(std::string_view json,
                        const std::vector<std::string_view>& arguments = {}) {
  Ran ran{};
  const auto read = [&](const sim::Console::Sink& sink) {
    sink(json);
    return true;
  };
  ran.exit_code =
      sim::RunCommand(arguments, {.read = read,
                                  .out = [&](std::string_view text) { ran.out += text; },
                                  .err = [&](std::string_view text) { ran.err += text; }});
  return ran;
}

}  // namespace muster::test
