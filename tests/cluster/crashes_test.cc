// Either program is killed while a gang is being bound.
#include <algorithm>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <csignal>
#include <utility>

#include "base/text.h"
#include "cluster/deployment.h"
#include "cluster/jobs.h"

namespace muster::test {
namespace {

using Flags = std::vector<std::string>;
const std::vector<Flags> kModes = {{}, {kNoPlanning}, {"--direct-bind"}};

void AddGpus(ControlPlane& cluster, int gpus) {
  for (int i = 0; i < gpus / 8; ++i) cluster.AddNode(Concat("n", i), 8);
}

// With no election, nothing tells Muster that the new scheduler knows nothing of the old one's
// pods.
void CheckSchedulerRestart(const Flags& mode, int size, int others) {
  CAPTURE(mode);
  ControlPlane cluster;
  AddGpus(cluster, size);
  Flags flags = mode;
  flags.insert(flags.end(), {"--listen", "127.0.0.1:0", "--stdio", "--gang-timeout", "10m"});
  Muster muster(cluster, flags);
  const Process first = StartScheduler(cluster, muster);
  BindPartOfGang(cluster, muster, first, size);

  first.Signal(SIGKILL);
  // Their priority puts them before the gang's other members in the new scheduler's queue.
  CreateUrgent(cluster, Loners("other", others));
  const Process second = StartScheduler(cluster, muster);
  REQUIRE(Eventually([&] {
    return std::ranges::all_of(cluster.Pods("other"), [](const Json& pod) {
      return !ConditionIn(pod, "PodScheduled").empty();
    });
  }));
  muster.SetRate(100, 200);
  CHECK(Eventually([&] { return std::cmp_equal(cluster.Bound("train"), size); }));
  CHECK(Eventually([&] { return muster.Stats()["reservations"] == 0; }));
  CHECK(cluster.Bound("other") == 0);
  CHECK(OverbookedNodes(cluster).empty());

  cluster.DeletePods("labelSelector=muster.sched/group%3Dtrain");
  CHECK(Eventually([&] { return std::cmp_equal(cluster.Bound("other"), others); }));
}

void CheckMusterRestart(const Flags& mode, int size, int rivals) {
  CAPTURE(mode);
  Stack stack("10m", "", mode);
  AddGpus(stack, size);
  BindPartOfGang(stack, *stack.muster, stack.scheduler, size);
  for (int i = 0; i < rivals; ++i) CreateUrgent(stack, Trainers(Concat("rival", i), 8, 8));

  stack.muster->Signal(SIGKILL);
  stack.muster.reset();
  // The scheduler has freed the room of the members that were not bound, and tried the rivals
  // there.
  REQUIRE(Eventually([&] {
    return std::cmp_equal(stack.Showing("rival", "PodScheduled", "SchedulerError"), 8 * rivals);
  }));
  Flags flags = mode;
  flags.emplace_back("--stdio");
  stack.muster = stack.StartMuster(flags);
  CHECK(Eventually([&] { return std::cmp_equal(stack.Bound("train"), size); }));
  CHECK(stack.Bound("rival") == 0);

  stack.DeletePods("labelSelector=muster.sched/group%3Dtrain");
  CHECK(Eventually([&] { return std::cmp_equal(stack.Bound("rival"), 8 * rivals); }));
}

TEST_CASE("A scheduler that is restarted while a gang binds overbooks no node") {
  CheckSchedulerRestart(GENERATE(from_range(kModes)), 24, 8);
}

TEST_CASE("A gang that is split when Muster is killed is made whole before any other starts") {
  CheckMusterRestart(GENERATE(from_range(kModes)), 24, 2);
}

TEST_CASE("The scheduler is restarted while a gang of 1,000 binds", "[.large]") {
  CheckSchedulerRestart(GENERATE(from_range(kModes)), 1000, 100);
}

TEST_CASE("Muster is killed while a gang of 400 binds", "[.large]") {
  CheckMusterRestart(GENERATE(from_range(kModes)), 400, 10);
}

}  // namespace
}  // namespace muster::test
