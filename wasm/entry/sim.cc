// muster-sim.wasm: a scenario from standard input, and what came of it to standard output.
#include <chrono>
#include <string_view>
#include <vector>

#include "sim/command.h"
#include "stream/files.h"

int main(int argc, char** argv) {
  using namespace std::chrono;
  bool written = true;
  const std::vector<std::string_view> arguments(argv + (argc > 0 ? 1 : 0), argv + argc);
  const int exit_code = muster::sim::RunCommand(
      arguments,
      {.read = [](const auto& sink) { return muster::ReadAll(STDIN_FILENO, sink); },
       .out = [&](std::string_view text) { written &= muster::WriteAll(STDOUT_FILENO, text); },
       .err = [](std::string_view text) { muster::WriteAll(STDERR_FILENO, text); },
       .clock = [] { return steady_clock::now().time_since_epoch() / milliseconds(1); }});
  return written ? exit_code : muster::sim::kExitFailed;
}
