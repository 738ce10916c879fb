// Verdicts, the order of jobs, and topology.
#include <catch2/generators/catch_generators.hpp>

#include "unit/planning_rig.h"

namespace muster::test {
namespace {

constexpr const char* kRequire = "muster.sched/require-topology";
constexpr const char* kPrefer = "muster.sched/prefer-topology";

TEST_CASE("A gang that fits is steered to its plan, held, and bound together") {
  Planning s;
  s.AddNodes(3);
  s.Fill("n0", 1);
  const Pods gang = GpuGang("g", 2);
  s.Add(gang);
  CHECK(s.Plan(gang) == "n1 n2");
  CHECK(s.Schedule(gang[1]) == "n2");
  s.Pass(0);
  CHECK(s.bindings == 0);
  CHECK(s.Schedule(gang[0]) == "n1");
  s.Pass(0);
  CHECK(s.bindings == 2);
  CHECK(s.requeues == 0);
  CHECK(s.Group(gang[0])["state"] == "idle");
}

TEST_CASE("A gang that does not fit holds nothing, and is requeued once it does") {
  Planning s;
  s.AddNodes(2);
  const TestPod running = s.Fill("n0", 1);
  const Pods gang = GpuGang("g", 2);
  s.Add(gang);
  for (const TestPod& pod : gang) CHECK(s.Filter(pod)["code"] == "does_not_fit");
  s.Reserve(gang[0], "n1");
  CHECK(s.Code("g-0") == "does_not_fit");
  CHECK(s.Message(gang) == "needs 2 nodes with 8 nvidia.com/gpu free; the cluster has 1");
  s.Pass(kHour);
  CHECK(s.requeues == 0);
  s.Update(gang[0].Unschedulable());
  s.Update(running.Terminating());
  CHECK(s.Plan(gang) == "- -");
  s.Delete(running);
  CHECK(s.Plan(gang) == "n0 n1");
  CHECK(s.requeues == 2);
}

TEST_CASE("A gang that never fits says what is missing, blocks nobody, and starts on new nodes") {
  Planning s;
  s.AddNodes(2);
  const Pods huge = With(GpuGang("huge", 4), "/spec/priority", 100);
  const Pods small = GpuGang("small", 1);
  s.Add(huge);
  s.Add(small);
  CHECK(s.Plan(small) == "n0");
  CHECK(s.Filter(huge[0])["code"] == "never_fits");
  CHECK(s.Group(huge[0])["reason"] == "NeverFits");
  CHECK(s.Message(huge) ==
        "never fits, even if every job left: needs 4 nodes with 8 nvidia.com/gpu; the cluster has "
        "2, so 2 nodes are missing");
  s.AddNodes(5);
  CHECK(s.Plan(huge) == "n1 n2 n3 n4");
}

TEST_CASE("The reason names what is short") {
  Planning s;
  s.AddNodes(2);
  const auto reason = [&](const Pods& gang) {
    s.Add(gang);
    return s.Message(gang);
  };
  s.Add(TestPod("busy").Requests("cpu", "60").On("n0"));
  s.Fill("n1", 7);
  CHECK(reason(GpuGang("gpus", 5, 2)) ==
        "needs room for 5 pods with 2 nvidia.com/gpu each; the cluster has room for 4");
  CHECK(reason(With(GpuGang("both", 1, 2), "/spec/containers/0/resources/requests/cpu", "8")) ==
        "needs room for 1 pod with 2 nvidia.com/gpu and 8 cpu; the cluster has room for 0");
  CHECK(reason(With(GpuGang("elsewhere", 1), "/spec/nodeSelector/pool", "h100"))
            .ends_with("no node is open to it: 2 not selected"));
  CHECK(reason(With(GangOf("ports", 3, 3), "/spec/containers/0/ports/0/hostPort", 80))
            .contains("needs 3 nodes with host port 80; the cluster has 2"));
}

TEST_CASE("With no node known, a gang holds what the scheduler finds") {
  Planning s;
  const Pods gang = GpuGang("g", 2);
  s.Add(gang);
  CHECK(s.Filter(gang[0], {"n1"}) == R"({"ok":true,"message":""})"_json);
  s.Reserve(gang[0]);
  CHECK(s.Group(gang[0])["state"] == "holding");
}

TEST_CASE("Without a plan, the counts of a report add up") {
  Planning s(/*planning=*/false);
  const Pods gang = GpuGang("g", 5);
  s.Add(gang);
  s.Reserve(gang[0]);
  s.Update(gang[1].Unschedulable());
  CHECK(s.Message(gang) ==
        "1 of 5 placed; 3 not tried yet; 1 does not fit: Insufficient nvidia.com/gpu");
}

TEST_CASE("The pods of another scheduler are not planned") {
  Planning s;
  s.AddNodes(1);
  const Pods theirs = With(GpuGang("theirs", 1), "/spec/schedulerName", "volcano");
  const Pods ours = GpuGang("ours", 1);
  s.Add(theirs);
  CHECK(s.Plan(theirs) == "-");
  s.Add(ours);
  CHECK(s.Plan(ours) == "n0");
}

TEST_CASE("Freed room goes to a split gang, then by priority, then by age") {
  Planning s;
  s.AddNodes(3);
  const Pods running = {s.Fill("n0"), s.Fill("n1")};
  const auto created = [](const Pods& pods, const char* year) {
    return With(pods, "/metadata/creationTimestamp", Concat(year, "-01-01T00:00:00Z"));
  };
  const Pods young = created(GpuGang("a-young", 1), "2022");
  const Pods old = created(GpuGang("old", 1), "2021");
  const Pods lone = {GpuPod("lone").With("/spec/priority", 5).Unschedulable()};
  const Pods split = created(GpuGang("split", 2), "2023");
  for (const Pods& pods : {young, old, lone, {split[0].On("n2"), split[1]}}) s.Add(pods);
  const Pods all = {split[1], lone[0], old[0], young[0]};
  CHECK(s.Plan(all) == "- - - -");
  s.Delete(running[0]);
  CHECK(s.Plan(all) == "n0 - - -");
  s.Delete(running[1]);
  CHECK(s.Plan(all) == "n0 n1 - -");
  s.AddNode("n3");
  CHECK(s.Plan(all) == "n0 n1 n3 -");
}

TEST_CASE("Members above the minimum start with the gang if there is room, and otherwise later") {
  Planning s;
  s.AddNodes(3);
  const Pods gang = GpuGang("g", 4, 8, 2);
  s.Add(gang);
  CHECK(s.Plan(gang) == "n0 n1 n2 -");
  CHECK(s.Filter(gang[3])["code"] == "does_not_fit");
  for (std::size_t i = 0; i < 3; ++i) s.Update(gang[i].On(s.Schedule(gang[i])));
  s.AddNode("n3");
  CHECK(s.Plan(gang) == "- - - n3");
}

TEST_CASE("Devices are packed, so that whole nodes stay free") {
  Planning s;
  s.AddNodes(3);
  s.Fill("n1", 6);
  s.Fill("n2", 4);
  const Pods gang = GpuGang("g", 3, 2);
  s.Add(gang);
  CHECK(s.Plan(gang) == "n1 n2 n2");
}

TEST_CASE("A job like an earlier one is planned on the nodes as they are now") {
  Planning s;
  s.AddNodes(2);
  const Pods earlier = GpuGang("earlier", 1);
  s.Add(earlier);
  REQUIRE(s.Plan(earlier) == "n0");
  s.Delete(earlier[0]);
  Json& node = s.nodes["n0"];
  SECTION("a cordon") { node["spec"]["unschedulable"] = true; }
  SECTION("a taint") { node["spec"]["taints"] = R"([{"key":"k","effect":"NoSchedule"}])"_json; }
  SECTION("fewer devices") { node["status"]["allocatable"][kGpu] = "7"; }
  SECTION("pods on unknown nodes move the known ones in the cache") {
    for (int i = 0; i < 20; ++i) s.Fill(Concat("unknown", i));
    s.Fill("n0");
  }
  s.Send(node);
  const Pods later = GpuGang("later", 1);
  s.Add(later);
  CHECK(s.Plan(later) == "n1");
}

TEST_CASE("Reports wait for the last bindings of a rush") {
  Planning s;
  s.Configure({{"reconcile", "report"}});
  s.AddNodes(3);
  const Pods first = GpuGang("first", 1);
  const Pods second = GpuGang("second", 1);
  for (const Pods& gang : {first, second, GpuGang("third", 1)}) s.Add(gang);
  const auto bind = [&](const TestPod& pod) {
    const std::string node = s.Schedule(pod);
    s.Pass(0);
    s.Update(pod.On(node));
  };
  bind(first[0]);
  s.Pass(990);
  bind(second[0]);
  s.Pass(299);
  CHECK(s.reports == 0);
  s.Pass(1);
  CHECK(s.reports == 1);
}

TEST_CASE("A gang gets the nodes that it prefers if they hold it, and any others if not") {
  Planning s;
  s.AddRack("tight", 2);
  for (const char* name : {"x", "y", "z"}) s.AddNode(name, 8, {{"gpu", "h100"}, {kRack, "wide"}});
  const auto preferring = [](const Pods& gang) {
    return With(gang, "/spec/affinity/nodeAffinity/preferredDuringSchedulingIgnoredDuringExecution",
                R"([{"weight":1,"preference":{"matchExpressions":[
                  {"key":"gpu","operator":"Exists"}]}}])"_json);
  };
  const Pods first = preferring(GpuGang("first", 2));
  const Pods second = preferring(GpuGang("second", 2));
  s.Add(first);
  CHECK(s.Plan(first) == "x y");
  s.Add(second);
  CHECK(s.Plan(second) == "tight-0 tight-1");
}

TEST_CASE("A required topology means the same in each spelling, and gets the tightest domain") {
  Planning s;
  s.AddRack("r1", 4);
  s.AddRack("r2", 3);
  s.AddRack("r3", 2);
  const std::string key = GENERATE(kRequire, "kueue.x-k8s.io/podset-required-topology", "PodGroup");
  const auto requiring = [&](const std::string& name, int size) {
    if (key != "PodGroup") return Annotated(GpuGang(name, size), key, kRack);
    s.Send({{"apiVersion", "scheduling.k8s.io/v1beta1"},
            {"kind", "PodGroup"},
            {"metadata", {{"namespace", "ml"}, {"name", name}}},
            {"spec",
             {{"schedulingPolicy", {{"gang", {{"minCount", size}}}}},
              {"schedulingConstraints", {{"topology", {{{"key", kRack}}}}}}}}});
    const Pods plain = With(With(GpuGang(name, size), "/metadata/labels", nullptr),
                            "/metadata/annotations", nullptr);
    return With(plain, "/spec/schedulingGroup/podGroupName", name);
  };
  const Pods three = requiring("three", 3);
  s.Add(three);
  CHECK(s.Plan(three) == "r2-0 r2-1 r2-2");
  s.Fill("r1-0");
  const Pods four = requiring("four", 4);
  s.Add(four);
  CHECK(s.Message(four) ==
        "needs 4 nodes with 8 nvidia.com/gpu free in one rack; the best, r1, has 3");
}

TEST_CASE("A preferred topology takes as few domains as can be, and never delays a start") {
  Planning s;
  s.AddRack("r1", 1, "b1");
  s.AddRack("r2", 3, "b1");
  s.AddRack("r3", 2, "b2");
  s.AddRack("r10", 2, "b1");
  Pods gang = Annotated(GpuGang("g", 5), kPrefer, kRack);
  SECTION("alone") {}
  SECTION("within a required level") { gang = Annotated(gang, kRequire, kBlock); }
  s.Add(gang);
  CHECK(s.Plan(gang) == "r2-0 r2-1 r2-2 r10-0 r10-1");
}

TEST_CASE("A gang that names no topology still stays in one rack of a known provider") {
  Session defaults({{"planning", true}});
  for (const char* name : {"a1", "b2", "c1", "d2", "e2"}) {
    Json node = TestNode(name);
    node["status"]["allocatable"][kGpu] = "8";
    node["metadata"]["labels"]["cloud.google.com/gce-topology-subblock"] = name + 1;
    defaults.Send(node);
  }
  const Pods gang = GpuGang("g", 2);
  defaults.Add(gang);
  const Json offer = {"a1", "b2", "c1", "d2", "e2"};
  CHECK(defaults.Ask({{"op", "admit"}, {"pod", gang[1].Ref()}, {"nodes", offer}})["nodes"] ==
        Json::array({"c1"}));
}

TEST_CASE("Neighbouring ranks get neighbouring nodes, whatever the pods are called") {
  Planning s;
  s.AddRack("r1", 2);
  Pods gang = Annotated(GpuGang("g", 4, 4), kPrefer, kRack);
  const Texts ranks = {"10", "0", "9", "2"};
  for (std::size_t i = 0; i < gang.size(); ++i)
    gang[i] = gang[i].Label("batch.kubernetes.io/job-completion-index", ranks[i]);
  s.Add(gang);
  CHECK(s.Plan(gang) == "r1-1 r1-0 r1-1 r1-0");
}

TEST_CASE("A replacement stays inside its gang's topology, with planning or without") {
  Planning s(GENERATE(true, false));
  s.AddRack("r1", 2);
  s.AddRack("r2", 2);
  const Pods gang = Annotated(GpuGang("g", 2), kRequire, kRack);
  const TestPod running = s.Fill("r2-1");
  s.Add({gang[0].On("r2-0"), gang[1]});
  CHECK(s.Filter(gang[1], {"r1-0", "r1-1"})["ok"] == false);
  s.Reserve(gang[1], "r1-0");
  CHECK(s.Code("g-1") == "room_taken");
  s.Delete(running);
  CHECK(s.Schedule(gang[1]) == "r2-1");
}

TEST_CASE("A topology that cannot be honoured is reported") {
  Planning s;
  s.AddRack("r1", 4);
  const auto message = [&](const Pods& gang) {
    s.Add(gang);
    return s.Message(gang);
  };
  CHECK(message(Annotated(GpuGang("a", 1), kRequire, "rak")) ==
        "never fits, even if every job left: no node has the label \"rak\", which its required "
        "topology names");
  CHECK(message(Annotated(GpuGang("b", 1), kPrefer, "rak")) ==
        "0 of 1 placed; no node has the label \"rak\", which its topology names");
  CHECK(message(Annotated(GpuGang("c", 1), "volcano.sh/network-topology-highest-tier", "1")) ==
        "0 of 1 placed; Muster does not honour volcano.sh/network-topology-highest-tier");
  const Pods torn = GpuGang("d", 2);
  CHECK(message({torn[0].Annotation(kRequire, kRack), torn[1].Annotation(kRequire, kBlock)}) ==
        R"(members disagree on the topology: "example.com/block" and "example.com/rack")");
  CHECK(s.Refused({{"op", "configure"}, {"config", {{"topology", {"a rack"}}}}})["field"] ==
        "config.topology[0]");
}

TEST_CASE("A gang's affinity and anti-affinity to its own members are planned") {
  Planning s;
  s.AddRack("r1", 1);
  s.AddRack("r2", 2);
  const auto with_term = [](const Pods& gang, const std::string& kind, const std::string& level) {
    const Json term = {{"topologyKey", level},
                       {"labelSelector", {{"matchLabels", {{"app", "a"}}}}}};
    return With(With(gang, "/metadata/labels/app", "a"),
                "/spec/affinity/" + kind + "/requiredDuringSchedulingIgnoredDuringExecution/0",
                term);
  };
  Pods gang = GpuGang("g", 2, 1);
  std::string plan = "r1-0 r1-0";
  SECTION("apart") {
    gang = with_term(gang, "podAntiAffinity", "kubernetes.io/hostname");
    plan = "r2-0 r2-1";
  }
  SECTION("apart from others") {
    gang = With(with_term(gang, "podAntiAffinity", kRack), "/metadata/labels/app", "b");
  }
  SECTION("together") {
    s.Fill("r2-0");
    gang = with_term(GpuGang("g", 2), "podAffinity", kRack);
    plan = "- -";
  }
  s.Add(gang);
  CHECK(s.Plan(gang) == plan);
}

TEST_CASE("Figures in a reason that pass within a second cost no write") {
  Planning s;
  s.Configure({{"reconcile", "report"}});
  s.AddNodes(4);
  const Pods running = {s.Fill("n0"), s.Fill("n1"), s.Fill("n2")};
  const Pods gang = GpuGang("g", 4);
  s.Add(gang);
  s.Pass(2 * kSecond);
  CHECK(s.reports == 4);
  for (const std::size_t gone : {0U, 1U}) {
    s.Delete(running[gone]);
    s.Pass(200);
  }
  CHECK(s.Message(gang).ends_with("the cluster has 3"));
  s.Pass(30 * kSecond);
  CHECK(s.reports == 8);
}

}  // namespace
}  // namespace muster::test
