// The queue of docs/queues.md, as deployed.
#include <catch2/matchers/catch_matchers_string.hpp>
#include <csignal>

#include "base/text.h"
#include "cluster/deployment.h"
#include "cluster/jobs.h"

namespace muster::test {
namespace {

using Catch::Matchers::ContainsSubstring;

// Whether the metric of the queue's GPUs comes to have that value.
bool ShowsGpus(const Muster& muster, const std::string& name, const std::string& queue, int gpus) {
  const std::string line = Concat("\nmuster_queue_", name, "{queue=", Quote(queue),
                                  R"(,resource="nvidia.com/gpu"} )", gpus, "\n");
  if (Eventually([&] { return muster.Metrics().contains(line); })) return true;
  UNSCOPED_INFO(muster.Metrics());
  return false;
}

TEST_CASE(
    "A stream of small jobs does not hold off a Job of whole nodes, which is told why it waits") {
  Stack stack;
  const Process job_controller = StartControllers(stack, "job");
  const std::vector<std::string> nodes = {"n0", "n1", "n2", "n3"};
  for (const std::string& node : nodes) stack.AddNode(node, 8);
  const std::vector<TestPod> first = stack.Create(Placed(Loners("first", 32), nodes));
  stack.Post(kJobs, JobOfNodes("large", 2));
  CHECK(stack.Describes(
      "large",
      "Normal +DoesNotFit +\\S+ +muster +needs 2 nodes with 8 nvidia.com/gpu free.*; "
      "has reserved room on 2 nodes; waits for ml/first-.*; place 1, in queue default; "
      "has no start time, since ml/first-\\w+ states no run time"));

  // Each round frees one GPU of every node, and there are always small jobs to take them.
  stack.Create(Loners("later", 24));
  for (std::size_t round = 1; round < 8; ++round) {
    stack.Remove({&first[4 * round - 4], &first[4 * round]});
    REQUIRE(Eventually([&] { return stack.Bound("later") == 2 * round; }));
  }
  CHECK(ShowsGpus(*stack.muster, "reserved", "default", 16));
  CHECK(ShowsGpus(*stack.muster, "idle", "default", 14));
  CHECK(Eventually([&] { return stack.Showing("later", kGroupReady, "RoomReserved") == 10; }));

  stack.Remove({first.end() - 4, first.end()});
  REQUIRE(Eventually([&] { return stack.Bound("large") == 2 && stack.Bound("later") == 16; }));
  CHECK(OverbookedNodes(stack).empty());
  CHECK(stack.muster->TimesLogged("info ml/large reserves room on 2 nodes") == 1);
  CHECK(stack.muster->TimesLogged("info ml/large starts with 2 pods in queue default") == 1);

  const std::string metrics = stack.muster->Metrics();
  CHECK_THAT(metrics, ContainsSubstring("\nmuster_queue_waiting_jobs{queue=\"default\"} 8\n"));
  const Ran check =
      Run({SourcePath(".tools/cluster/usr/bin/promtool"), "check", "metrics"}, metrics);
  CHECK((check.out + check.err).empty());
}

std::vector<TestPod> JobIn(const std::string& queue, const std::string& name, int nodes) {
  return AllWith(Lasting(Trainers(name, nodes, nodes, 8), "1h"),
                 "/metadata/labels/muster.sched~1queue", queue);
}

void End(Stack& stack, const std::string& job) {
  stack.DeletePods("labelSelector=muster.sched/group%3D" + job);
}

// The queue "a" has no guarantee, and "b" has two of the four nodes.
std::string Teams(const std::string& limit_of_a) {
  return Concat("queues:\n  - {name: a, namespaces: [ml], limit: {", limit_of_a, "}}\n",
                "  - {name: b, namespaces: [ml], guaranteed: {nvidia.com/gpu: 16}}\n",
                "  - {name: theirs, namespaces: [other]}\n");
}

Json Order(Muster& muster) {
  Json order;
  const Json reply = muster.Ask({{"op", "query"}, {"what", "queue"}});
  for (const Json& job : reply["value"]["items"]) {
    if (job.contains("place")) order.push_back(job["key"]["name"]);
  }
  return order;
}

// Afterwards "a" has borrowed three nodes.
void CheckLimitAndItsRemoval(Stack& stack) {
  stack.ChangeSettings(Teams("nvidia.com/gpu: 16"));
  REQUIRE(ShowsGpus(*stack.muster, "limit", "a", 16));
  stack.Create(JobIn("theirs", "stranger", 1));
  stack.Create(JobIn("a", "first", 2));
  REQUIRE(stack.Binds("first", 2));
  stack.Create(JobIn("a", "second", 1));
  CHECK(Eventually([&] {
    return stack.Showing("stranger", kGroupReady, "UnknownQueue") == 1 &&
           stack.Showing("second", kGroupReady, "QueueFull") == 1;
  }));

  stack.ChangeSettings(Teams("gpu: 24"));
  CHECK(stack.muster->Logs(R"(settings.yaml, line 2: config.queues[0].limit: "gpu" is not a)"));
  CHECK(ShowsGpus(*stack.muster, "limit", "a", 16));
  CHECK(stack.Bound("second") == 0);
  stack.ChangeSettings(Teams(""));
  REQUIRE(stack.Binds("second", 1));
  CHECK(stack.muster->TimesLogged("the settings stay as they were") == 1);
}

TEST_CASE(
    "Teams share by settings that change while Muster runs, and keep their order over a restart") {
  Stack stack;
  for (int i = 0; i < 4; ++i) stack.AddNode(Concat("n", i), 8);
  CheckLimitAndItsRemoval(stack);

  stack.Create(JobIn("a", "older", 2));
  REQUIRE(Says(stack, "older", "place 1, in queue a"));
  stack.Create(JobIn("b", "owner", 2));
  CHECK(Says(stack, "owner", "; place 1, in queue b; expected to start at 20"));
  CHECK(Order(*stack.muster) == Json{"owner", "older"});

  stack.muster->Signal(SIGKILL);
  stack.muster->Wait();
  stack.muster = stack.StartMuster({"--stdio"});
  CHECK(Eventually([&] { return Order(*stack.muster) == Json{"owner", "older"}; }));
  CHECK(ShowsGpus(*stack.muster, "used", "a", 24));
  CHECK(ShowsGpus(*stack.muster, "asked", "b", 16));

  End(stack, "second");
  REQUIRE(Eventually([&] { return stack.Bound("owner") == 2; }));
  CHECK(stack.Bound("older") == 0);
  CHECK(stack.Bound("stranger") == 0);
  CHECK_THAT(stack.muster->Metrics(),
             ContainsSubstring("\nmuster_queue_wait_seconds_count{queue=\"b\"} 1\n"));
}

}  // namespace
}  // namespace muster::test
