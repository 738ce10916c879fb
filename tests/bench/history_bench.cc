// `muster simulate --jobs`, as a whole.
#include <catch2/catch_test_macros.hpp>

#include "base/text.h"
#include "bench/rounds.h"
#include "support/history.h"
#include "support/process.h"

namespace muster::bench {
namespace {

TEST_CASE("history") {
  constexpr std::int64_t kNodes = 100;
  const test::Scratch scratch;
  const std::string nodes = scratch.Write("nodes.json", test::GpuNodesAsJson(kNodes));
  const auto playing = [&](std::int64_t jobs, std::int64_t gpus_of_pod) {
    const std::string name = Concat(jobs, " jobs in pods of up to ", CountOf(gpus_of_pod, "GPU"));
    const std::string file =
        scratch.Write(name, test::JobsAsCsv(test::MakeUpJobs(jobs, kNodes, 90), gpus_of_pod));
    const auto play = [=] {
      REQUIRE(test::Run({test::ProgramPath(), "simulate", nodes, "--jobs", file}).exit_code == 0);
    };
    return Contender{name, [=] { return Time(play); }};
  };
  Compare("A history on 100 nodes", {playing(1000, 8), playing(10'000, 8), playing(10'000, 1)}, 3);
}

}  // namespace
}  // namespace muster::bench
