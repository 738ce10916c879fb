// `muster replay --story`, on the recording of a real run.
#include <catch2/matchers/catch_matchers_string.hpp>
#include <csignal>

#include "cluster/jobs.h"

namespace muster::test {
namespace {

using Catch::Matchers::Matches;

// A story that has lines with these contents, in this order.
auto Tells(const std::vector<std::string>& lines) {
  const std::string others = "(.*\n)*";
  std::string pattern = others;
  for (const std::string& line : lines) pattern += Concat(".*", line, ".*\n", others);
  return Matches(pattern);
}

TEST_CASE("A story tells of a reservation, a backfill, an eviction and the end") {
  ControlPlane cluster;
  const Scratch scratch;
  const std::string file = scratch.Path("run.jsonl");
  for (const char* node : {"n1", "n2"}) cluster.AddNode(node, 8);
  const auto before = cluster.Create({TimedGang("before", 1, 8, "1h")[0].On("n1")});
  Muster muster(cluster, {"--listen", "127.0.0.1:0", "--stdio", "--record", file, "--settings",
                          scratch.Write("settings.yaml", "preemption: true")});
  const Process scheduler = StartScheduler(cluster, muster);
  const auto comes_to_be_bound = [&](const std::string& job, std::size_t pods) {
    return Eventually([&] { return cluster.Bound(job) == pods; });
  };

  cluster.Create(AllWith(TimedGang("wide", 2, 8, "1h"), "/spec/terminationGracePeriodSeconds", 0));
  REQUIRE(Eventually(
      [&] { return cluster.Showing("wide", "muster.sched/GroupReady", "DoesNotFit") == 2; }));
  cluster.Create(TimedGang("short", 1, 8, "10m"));
  REQUIRE(comes_to_be_bound("short", 1));
  cluster.Patch("/api/v1/namespaces/ml/pods/short-0/status",
                {{"status", {{"phase", "Succeeded"}}}});
  cluster.Remove(before);
  REQUIRE(comes_to_be_bound("wide", 2));
  CreateUrgent(cluster, TimedGang("urgent", 2, 8, ""));
  REQUIRE(comes_to_be_bound("urgent", 2));
  muster.Signal(SIGTERM);
  muster.Wait();

  const auto story = [&](const std::string& job) {
    const Ran ran = Run({ProgramPath(), "replay", file, "--story", job});
    CHECK(ran.err.empty());
    return ran.out;
  };
  CHECK_THAT(story("wide"),
             Tells({"created", "reserved +reserves room on 2 nodes",
                    "waits +DoesNotFit: .*waits for ml/before", "overtaken +ml/short", "started",
                    "bound +2 pods on n1, n2", "evicted +loses 2 pods to make room for ml/urgent",
                    "deleted +2 pods", "it has ended"}));
  CHECK_THAT(story("ml/short"), Tells({"created", "backfilled .*ml/wide", "bound +short-0 on n2",
                                       "succeeded", "it has ended"}));
  CHECK_THAT(story("urgent"), Tells({"preempting +ml/wide loses", "started"}));
}

}  // namespace
}  // namespace muster::test
