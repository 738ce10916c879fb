// Each runs as deployed: with the arguments, configuration and rights of host-shim/deploy.
#include <catch2/generators/catch_generators.hpp>
#include <csignal>
#include <thread>

#include "base/text.h"
#include "cluster/deployment.h"
#include "cluster/jobs.h"

namespace muster::test {
namespace {

TEST_CASE(
    "With no plan, a gang of 5 on 3 slots binds none, shows Unschedulable, and starts given room") {
  Stack stack("5s", "", {kNoPlanning});
  for (const char* node : {"n1", "n2", "n3"}) stack.AddNode(node, 1);
  stack.Create(Trainers("train", 5, 5));
  REQUIRE(Eventually([&] {
    return stack.muster->Ask({{"op", "query"}, {"what", "groups"}}).dump().contains("backoffUntil");
  }));
  REQUIRE(Eventually([&] { return stack.Showing("train", "PodScheduled", "Unschedulable") == 5; }));
  REQUIRE(Eventually([&] { return stack.Showing("train", kGroupReady, "DoesNotFit") == 5; }));
  CHECK(ConditionIn(stack.Pods("train")[0], kGroupReady)["message"] ==
        "3 of 5 placed; 2 do not fit: Insufficient nvidia.com/gpu");

  // While it backs off, the writes die down.
  CHECK(Eventually([&] {
    const auto before = stack.Pods("train");
    std::this_thread::sleep_for(std::chrono::seconds(4));
    return stack.Pods("train") == before &&
           stack.Showing("train", "PodScheduled", "Unschedulable") == 5;
  }));
  CHECK(stack.Bound("train") == 0);
  stack.AddNode("n4", 2);
  CHECK(stack.Binds("train", 5));
  CHECK(Eventually([&] { return stack.Showing("train", kGroupReady, "Complete") == 5; }));
}

TEST_CASE("Of two gangs of 16 on 16 slots one runs, and the other when that is deleted") {
  // The deadline is out of reach, so only Muster's choice of a winner can end a deadlock.
  Stack stack("30m", "", PlanningFlags(GENERATE(true, false)));
  std::vector<TestPod> in_turns;
  const auto green = Trainers("green", 16, 16);
  for (const TestPod& pod : Trainers("blue", 16, 16)) {
    in_turns.push_back(pod);
    in_turns.push_back(green[in_turns.size() / 2]);
  }
  stack.Create(in_turns);
  REQUIRE(Eventually([&] { return stack.Showing("", "PodScheduled", "Unschedulable") == 32; }));
  stack.AddNode("n1", 16);
  REQUIRE(stack.Binds("", 16));
  const std::string winner = stack.Bound("blue") > 0 ? "blue" : "green";
  CHECK(stack.Bound(winner) == 16);
  stack.DeletePods("labelSelector=muster.sched/group%3D" + winner);
  CHECK(stack.Binds(winner == "blue" ? "green" : "blue", 16));
}

TEST_CASE("A gang of 500 binds completely, also if its last member is created late") {
  Stack stack("5m");
  for (int i = 0; i < 10; ++i) stack.AddNode(Concat("n", i), 50);
  const auto gang = Trainers("train", 500, 500);
  SECTION("at once") { stack.Create(gang); }
  SECTION("late") {
    stack.Create({gang.begin(), gang.end() - 1});
    REQUIRE(
        Eventually([&] { return stack.Showing("train", "PodScheduled", "Unschedulable") == 499; }));
    stack.Create({gang.back()});
  }
  CHECK(stack.Binds("train", 500));
}

TEST_CASE("A gang whose last member is created late binds completely, packed onto one node") {
  Stack stack;
  stack.AddNode("n1", 8);
  stack.AddNode("n2", 8);
  const auto gang = Trainers("train", 8, 8);
  stack.Create({gang.begin(), gang.end() - 1});
  REQUIRE(Eventually([&] { return stack.Showing("train", "PodScheduled", "Unschedulable") == 7; }));
  REQUIRE(Eventually([&] {
    return ConditionIn(stack.Pods("train")[0], kGroupReady).value("message", "") ==
           "7 of 8 created";
  }));
  stack.Create({gang.back()});
  REQUIRE(stack.Binds("train", 8));
  const auto pods = stack.Pods("train");
  CHECK(std::ranges::all_of(pods, [&](const Json& pod) {
    return pod["spec"]["nodeName"] == pods[0]["spec"]["nodeName"];
  }));
}

TEST_CASE("A gang also binds with nodeCacheCapable off") {
  Stack stack("2m", "s/nodeCacheCapable: true/nodeCacheCapable: false/");
  stack.AddNode("n1", 2);
  stack.AddNode("n2", 2);
  const auto gang = Trainers("train", 4, 4);
  stack.Create({gang[0]});
  REQUIRE(Eventually([&] { return stack.Showing("train", "PodScheduled", "Unschedulable") == 1; }));
  stack.Create({gang.begin() + 1, gang.end()});
  CHECK(stack.Binds("train", 4));
}

TEST_CASE("Deleting a held pod frees its slot") {
  Stack stack("30m", "", {kNoPlanning});
  stack.AddNode("n1", 1);
  // The others can never be placed, so the slot is for whoever comes next.
  auto gang = Trainers("train", 3, 2);
  for (std::size_t i = 1; i < 3; ++i) gang[i] = gang[i].With("/spec/nodeSelector/pool", "none");
  stack.Create(gang);
  REQUIRE(stack.Holds(1));
  stack.Create({WithGpus(TestPod("next"), 1)});
  REQUIRE(Eventually([&] { return stack.Showing("next", "PodScheduled", "Unschedulable") == 1; }));
  stack.DeletePods("fieldSelector=metadata.name%3Dtrain-0");
  CHECK(stack.Binds("next", 1));
}

TEST_CASE("Killing Muster while it holds a gang, and starting it again, ends with the gang bound") {
  Stack stack("2m", "", {kNoPlanning});
  stack.AddNode("n1", 3);
  stack.Create(Trainers("train", 5, 5));
  REQUIRE(stack.Holds(3));
  stack.muster->Signal(SIGKILL);
  stack.muster.reset();
  stack.AddNode("n2", 2);
  REQUIRE(
      Eventually([&] { return stack.Showing("train", "PodScheduled", "SchedulerError") == 5; }));
  CHECK(stack.Bound("train") == 0);
  stack.muster = stack.StartMuster({"--stdio", kNoPlanning});
  CHECK(stack.Binds("train", 5));
}

TEST_CASE("An httpTimeout below the gang's deadline is diagnosed") {
  Stack stack("30m", "s/httpTimeout: 35m/httpTimeout: 2s/", {kNoPlanning});
  stack.AddNode("n1", 1);
  stack.Create(Trainers("train", 2, 2));
  CHECK(Eventually(
      [&] { return stack.muster->Err().contains("set the bind extender's httpTimeout"); }));
  CHECK(Eventually([&] {
    return ConditionIn(stack.Pods("train")[0], kGroupReady)
        .value("message", "")
        .contains("httpTimeout");
  }));
  CHECK(stack.Bound("train") == 0);
}

}  // namespace
}  // namespace muster::test
