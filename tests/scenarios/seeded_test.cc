// Random workloads and faults. MUSTER_SEEDS=FIRST-LAST picks other seeds.
#include <catch2/catch_test_macros.hpp>
#include <cstdio>
#include <sstream>

#include "files/text_file.h"
#include "runtime/sandbox.h"
#include "scenarios/random_scenario.h"
#include "scenarios/simulate.h"

namespace muster::test {
namespace {

using Author = std::string (*)(std::uint64_t seed);

void FailWithScenario(Author author, std::uint64_t seed, std::string_view why) {
  // Catch would wrap the lines, and the scenario could not be pasted.
  std::printf("%s", author(seed).c_str());
  FAIL("seed " << seed << " fails: " << why << "\nGive the lines above to `muster simulate`.");
}

void RunSeeds(Author author, const std::string& usual) {
  const std::string chosen = shim::Environment("MUSTER_SEEDS");
  std::istringstream range(chosen.empty() ? usual : chosen);
  std::uint64_t first = 0;
  std::uint64_t last = 0;
  char dash = 0;
  REQUIRE((range >> first >> dash >> last && dash == '-' && first <= last));

  const shim::Sandbox sandbox(ModulePath("muster-sim.wasm"), {});
  const Scratch scratch;
  for (std::uint64_t seed = first; seed <= last; ++seed) {
    const std::string input = scratch.Write("scenario.json", author(seed));
    try {
      if (sandbox.Run({.input = input, .output = scratch.Path("story")}) == 0) continue;
    } catch (const std::runtime_error& trap) {
      FailWithScenario(author, seed, trap.what());
    }
    FailWithScenario(author, seed, "see the line that starts with FAILED");
  }
}

TEST_CASE("The module keeps its promises for a thousand seeds", "[seeds]") {
  RunSeeds(RandomScenario, "1-1000");
}

TEST_CASE("The queue keeps to its rules for five hundred seeds", "[seeds]") {
  RunSeeds(RandomQueue, "1-500");
}

TEST_CASE("Seeds tell the same story under the sanitizers as in WebAssembly") {
  const shim::Sandbox sandbox(ModulePath("muster-sim.wasm"), {});
  const Scratch scratch;
  for (std::uint64_t seed = 1; seed <= 5; ++seed) {
    const std::string scenario = RandomScenario(seed);
    const Ran native = SimulateJson(scenario);
    if (native.exit_code != 0) FailWithScenario(RandomScenario, seed, native.err);
    CAPTURE(seed);
    CHECK(sandbox.Run({.input = scratch.Write("scenario.json", scenario),
                       .output = scratch.Path("story")}) == 0);
    CHECK(shim::ReadFile(scratch.Path("story")) == native.out);
  }
}

}  // namespace
}  // namespace muster::test
