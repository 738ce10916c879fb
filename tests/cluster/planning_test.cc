// Plans, as a stock kube-scheduler carries them out.
#include <algorithm>
#include <catch2/generators/catch_generators.hpp>
#include <map>
#include <regex>

#include "base/text.h"
#include "cluster/deployment.h"
#include "cluster/jobs.h"

namespace muster::test {
namespace {

using Names = std::vector<std::string>;

const std::string kRequired = "/requiredDuringSchedulingIgnoredDuringExecution/0";

// Its nodes have 8 GPUs, and are named "<rack>-0" and so on.
void AddRack(ControlPlane& cluster, const std::string& rack, int nodes) {
  for (int i = 0; i < nodes; ++i)
    cluster.AddNode(Concat(rack, "-", i), 8, "64", {{kRackLabel, rack}});
}

// Each member takes a whole node. Their ranks run against their names.
std::vector<TestPod> InOneRack(const std::string& name, int size, const std::string& how) {
  std::vector<TestPod> gang = Trainers(name, size, size, 8);
  for (TestPod& pod : gang) {
    pod = pod.Annotation("muster.sched/" + how + "-topology", kRackLabel)
              .Label("batch.kubernetes.io/job-completion-index", Concat(--size));
  }
  return gang;
}

Names NodesByRank(ControlPlane& cluster, const std::string& gang) {
  Names nodes;
  for (const Json& pod : cluster.Pods(gang)) nodes.push_back(pod["spec"].value("nodeName", ""));
  std::ranges::reverse(nodes);
  return nodes;
}

std::map<std::string, int> PodsByNode(ControlPlane& cluster, const std::string& prefix) {
  std::map<std::string, int> pods;
  for (const Json& pod : cluster.Pods(prefix)) ++pods[pod["spec"].value("nodeName", "")];
  return pods;
}

Json OnHostsOf(const std::string& app) {
  return {{"topologyKey", "kubernetes.io/hostname"},
          {"labelSelector", {{"matchLabels", {{"app", app}}}}}};
}

TEST_CASE("A gang larger than the cluster holds nothing and says why, while later jobs start") {
  Stack stack("30m");
  AddRack(stack, "r1", 2);
  stack.Create(Trainers("huge", 20, 20));
  REQUIRE(Eventually([&] { return stack.Showing("huge", "PodScheduled", "Unschedulable") == 20; }));
  CHECK(Eventually([&] {
    return Saying(
               stack, "huge",
               "never fits, even if every job left: needs room for 20 pods with 1 nvidia.com/gpu "
               "each; the cluster has room for 16, so 1 node is missing") == 20;
  }));
  CHECK(stack.Showing("huge", "muster.sched/GroupReady", "NeverFits") == 20);
  CHECK(stack.muster->Stats()["reservations"] == 0);

  stack.Create(Trainers("small", 15, 15));
  stack.Create(Loners("lone", 1));
  CHECK(stack.Binds("small", 15));
  CHECK(stack.Binds("lone", 1));
  CHECK(stack.Showing("huge", "PodScheduled", "Unschedulable") == 20);
  // It logs each bind call that fails.
  CHECK_FALSE(
      std::regex_search(stack.scheduler.Err(), std::regex("Error scheduling pod.*ml/huge")));

  AddRack(stack, "r2", 1);
  CHECK(Eventually([&] {
    return Saying(
               stack, "huge",
               "needs room for 20 pods with 1 nvidia.com/gpu each; the cluster has room for 8") ==
           20;
  }));
  stack.DeletePods("labelSelector=muster.sched/group%3Dsmall");
  CHECK(stack.Binds("huge", 20));
}

TEST_CASE("A gang takes the tightest rack in the order of its ranks, and spills only if it may") {
  Stack stack("30m");
  AddRack(stack, "r1", 6);
  AddRack(stack, "r2", 4);
  AddRack(stack, "r3", 3);
  stack.Create(Lasting(InOneRack("first", 4, "require"), "1h"));
  REQUIRE(stack.Binds("first", 4));
  CHECK(NodesByRank(stack, "first") == Names{"r2-0", "r2-1", "r2-2", "r2-3"});
  stack.Create(Lasting(InOneRack("second", 5, "prefer"), "2h"));
  REQUIRE(stack.Binds("second", 5));
  CHECK(NodesByRank(stack, "second") == Names{"r1-0", "r1-1", "r1-2", "r1-3", "r1-4"});

  // It reserves the rack that will be free first, and leaves the other room to later jobs.
  stack.Create(InOneRack("strict", 4, "require"));
  CHECK(Eventually([&] {
    return Saying(stack, "strict",
                  "needs 4 nodes with 8 nvidia.com/gpu free in one rack; the best, r3, has 3") == 4;
  }));
  stack.Create(InOneRack("lenient", 4, "prefer"));
  REQUIRE(stack.Binds("lenient", 4));
  CHECK(NodesByRank(stack, "lenient") == Names{"r1-5", "r3-0", "r3-1", "r3-2"});
  stack.DeletePods("labelSelector=muster.sched/group%3Dfirst");
  REQUIRE(stack.Binds("strict", 4));
  CHECK(NodesByRank(stack, "strict") == Names{"r2-0", "r2-1", "r2-2", "r2-3"});
}

TEST_CASE(
    "Among 500 nodes a gang finds its one rack, or its one node, in the scheduler's samples") {
  ControlPlane cluster;
  for (int rack = 0; rack < 124; ++rack) AddRack(cluster, Concat("r", rack), rack == 77 ? 8 : 4);
  const Muster muster(cluster, {"--listen", "127.0.0.1:0", "--gang-timeout", "30m"});
  for (const std::string folder : {"host-shim/deploy", "tests/released/b72e8aa"}) {
    CAPTURE(folder);
    const Process scheduler(
        {SourcePath("scripts/scheduler.sh"), cluster.folder(), muster.Address("/extender")},
        {"SCHEDULER_CONFIG=" + SourcePath(folder + "/scheduler-config.yaml").string()});
    cluster.Create(InOneRack("train", 8, "require"));
    REQUIRE(Eventually([&] { return cluster.Bound("train") == 8; }));
    for (const std::string& node : NodesByRank(cluster, "train")) CHECK(node.starts_with("r77-"));

    std::vector<TestPod> sharers = Trainers("share", 8, 8);
    const TestPod last = sharers.back();
    sharers.pop_back();
    cluster.Create(sharers);
    REQUIRE(
        Eventually([&] { return cluster.Showing("share", "PodScheduled", "Unschedulable") == 7; }));
    cluster.Create({last});
    REQUIRE(Eventually([&] { return cluster.Bound("share") == 8; }));
    CHECK(PodsByNode(cluster, "share").size() == 1);
    cluster.DeletePods("");
  }
}

TEST_CASE("Single pods fill a node that is in use, unless they prefer another") {
  Stack stack;
  stack.AddNodes(4, 8);
  REQUIRE(Eventually([&] { return stack.muster->Stats()["nodes"] == 4; }));
  stack.Create({WithGpus(TestPod("first"), 2).On("n2")});
  REQUIRE(Eventually([&] { return stack.muster->Stats()["pods"] == 1; }));
  stack.Create(Loners("plain", 5));
  REQUIRE(stack.Binds("plain", 5));
  CHECK(PodsByNode(stack, "plain") == std::map<std::string, int>{{"n2", 5}});

  stack.Create(
      {WithGpus(TestPod("picky"), 1)
           .With("/spec/affinity/nodeAffinity/preferredDuringSchedulingIgnoredDuringExecution/0",
                 R"({"weight":100,"preference":{"matchFields":[
        {"key":"metadata.name","operator":"In","values":["n0"]}]}})"_json)});
  REQUIRE(stack.Binds("picky", 1));
  CHECK(PodsByNode(stack, "picky") == std::map<std::string, int>{{"n0", 1}});
}

TEST_CASE("Gangs start under rules about other pods, which the planner cannot check") {
  Stack stack("30m");
  AddRack(stack, "r1", 2);
  AddRack(stack, "r2", 2);

  stack.Create(
      AllWith(Trainers("near", 4, 4), "/spec/affinity/podAffinity" + kRequired, OnHostsOf("data")));
  REQUIRE(Eventually([&] { return stack.Showing("near", "PodScheduled", "Unschedulable") == 4; }));
  stack.Create({TestPod("data").Label("app", "data").On("r2-1")});
  REQUIRE(stack.Binds("near", 4));
  CHECK(PodsByNode(stack, "near") == std::map<std::string, int>{{"r2-1", 4}});

  Json spread = OnHostsOf("wide");
  spread.update({{"maxSkew", 1}, {"whenUnsatisfiable", "DoNotSchedule"}});
  stack.Create(AllWith(AllWith(Trainers("wide", 8, 8), "/metadata/labels/app", "wide"),
                       "/spec/topologySpreadConstraints/0", spread));
  REQUIRE(stack.Binds("wide", 8));
  CHECK(PodsByNode(stack, "wide") ==
        std::map<std::string, int>{{"r1-0", 2}, {"r1-1", 2}, {"r2-0", 2}, {"r2-1", 2}});
}

TEST_CASE("Of two gangs that keep each other off their nodes one runs, and then the other") {
  // The deadline is out of reach. There are GPUs for both, so both get a plan.
  Stack stack("30m");
  std::vector<TestPod> in_turns;
  for (std::size_t i = 0; i < 3; ++i) {
    for (const char* gang : {"blue", "green"})
      in_turns.push_back(Trainers(gang, 3, 3)[i].Label("app", "jealous"));
  }
  stack.Create(
      AllWith(in_turns, "/spec/affinity/podAntiAffinity" + kRequired, OnHostsOf("jealous")));
  REQUIRE(Eventually([&] { return stack.Showing("", "PodScheduled", "Unschedulable") == 6; }));
  {
    const Paused paused(stack.scheduler);
    AddRack(stack, "r1", 4);
  }
  REQUIRE(stack.Binds("", 3));
  const std::string winner = stack.Bound("blue") > 0 ? "blue" : "green";
  CHECK(stack.Bound(winner) == 3);
  stack.DeletePods("labelSelector=muster.sched/group%3D" + winner);
  CHECK(stack.Binds(winner == "blue" ? "green" : "blue", 3));
}

TEST_CASE("When the default scheduler takes room that a gang holds, no node is overbooked") {
  const bool plans = GENERATE(true, false);
  CAPTURE(plans);
  Stack stack("30m", "", PlanningFlags(plans));
  const Process default_scheduler({stack.folder() + "/kube-scheduler", "--kubeconfig",
                                   stack.kubeconfig(), "--leader-elect=false", "--secure-port=0"});
  const auto add_last_gpu = [&] { stack.AddNode("last", 1); };
  AddRack(stack, "r1", 2);
  stack.Create({TestPod("probe").With("/spec/schedulerName", "default-scheduler")});
  REQUIRE(Eventually([&] { return stack.Bound("probe") == 1; }));

  // A plan needs room for all 17, so there the last member waits for another pod instead.
  std::vector<TestPod> gang = Trainers("train", 17, 17);
  gang.back() = gang.back().With("/spec/affinity/podAffinity" + kRequired, OnHostsOf("data"));
  if (plans) add_last_gpu();
  stack.Create(gang);
  REQUIRE(stack.Holds(16));
  stack.Create(AllWith(Loners("other", 8), "/spec/schedulerName", "default-scheduler"));
  REQUIRE(Eventually([&] { return stack.Bound("other") == 8; }));
  if (plans) {
    // It lets go for that reason, and not at a deadline.
    CHECK(stack.Holds(0));
    CHECK(Eventually([&] { return stack.scheduler.Err().contains("the pod's gang is gone"); }));
    CHECK_FALSE(stack.scheduler.Err().contains("deadline"));
  } else {
    add_last_gpu();
  }
  for (const char* node : {"r1-0", "r1-1", "last"})
    stack.Create({TestPod(Concat("data-", node)).Label("app", "data").On(node)});
  CHECK(Eventually([&] {
    return stack.Showing("train", "muster.sched/GroupReady", "DoesNotFit") == 17 &&
           stack.muster->Stats()["reservations"] == (plans ? 0 : 9);
  }));
  CHECK(stack.Bound("train") == 0);

  AddRack(stack, "r2", 1);
  stack.Create({TestPod("data-r2-0").Label("app", "data").On("r2-0")});
  CHECK(stack.Binds("train", 17));
  CHECK(OverbookedNodes(stack).empty());
}

}  // namespace
}  // namespace muster::test
