// The cost of a history, and how well the queue serves it.
#include "support/history.h"

#include "base/text.h"
#include "limits/metered.h"
#include "support/json.h"

namespace muster::test {
namespace {

constexpr std::int64_t kNodes = 32;

MeteredRun Play(const std::vector<MadeUpJob>& jobs) {
  const std::string nodes = GpuNodesAsJson(kNodes);
  const std::string table = JobsAsCsv(jobs);
  MeteredRun run = RunMetered("muster-sim.wasm", nodes + table, SIZE_MAX,
                              {"-o", "json", "--file", Concat(nodes.size()), "nodes", "--jobs",
                               Concat(table.size()), "jobs"});
  // Lines of progress may come first.
  run.output.erase(0, run.output.find('{'));
  REQUIRE(Json::parse(run.output)["policies"][0]["waits"]["finished"] == jobs.size());
  return run;
}

TEST_CASE("Ten times the jobs of a history cost at most twelve times as much") {
  const Cost small = Play(MakeUpJobs(500, kNodes, 80)).cost;
  const Cost large = Play(MakeUpJobs(5000, kNodes, 80)).cost;
  CHECK(large.fuel > 5 * small.fuel);
  CHECK(large.fuel < 12 * small.fuel);
}

}  // namespace
}  // namespace muster::test
