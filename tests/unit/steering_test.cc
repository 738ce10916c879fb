// From a plan to its bindings, and what can go wrong on the way.
#include <catch2/generators/catch_generators.hpp>

#include "unit/planning_rig.h"

namespace muster::test {
namespace {

// The names "n<first>" and so on, as many as the smallest sample.
Texts Sample(int first) {
  Texts names;
  for (int i = first; i < first + 100; ++i) names.push_back(Concat("n", i));
  return names;
}

TEST_CASE("Other pods keep off claimed room, and are requeued when it is free again") {
  Planning s;
  s.AddNodes(2);
  const Pods gang = GpuGang("g", 3, 4);
  const TestPod fits = GpuPod("fits", 4);
  const TestPod large = GpuPod("large", 8);
  s.Add(gang);
  s.Add({fits, large});
  CHECK(s.Filter(fits)["nodes"] == Json::array({"n1"}));
  CHECK(s.Filter(large)["code"] == "does_not_fit");
  s.Reserve(fits, "n0");
  CHECK(s.Code("fits") == "room_taken");
  s.Delete(gang[0]);
  CHECK(s.Plan({large}) == "n0");
  CHECK(s.requeues == 1);
  CHECK(s.Filter(large)["nodes"] == Json::array({"n0", "n1"}));
}

TEST_CASE("A refusal repeats the scheduler's own words, which then need no write") {
  Planning s;
  s.AddNodes(2);
  s.Fill("n0");
  const Pods gang = GpuGang("g", 2);
  s.Add({gang[0], gang[1].Unschedulable()});
  CHECK(s.Filter(gang[0])["message"].get<std::string>().starts_with("muster.sched: "));
  CHECK(s.Filter(gang[1])["message"] == "Insufficient nvidia.com/gpu");
}

TEST_CASE("A member that comes before the watch shows it is refused, and requeued by its plan") {
  Planning s;
  s.Send({{"op", "configure"}, {"config", R"({"sources":["pods"]})"_json}});
  s.SendAll({{{"op", "source"}, {"resource", "pods"}, {"phase", "list"}},
             R"({"kind":"PodList","items":[]})"_json});
  s.AddNodes(1);
  const Pods gang = GpuGang("g", 1);
  const auto is_put_off = [&](Millis waited) {
    return s.Ask({{"op", "admit"}, {"pod", gang[0].json}, {"waitedMs", waited}})
        .contains("askAgainMs");
  };
  CHECK(is_put_off(199));
  CHECK_FALSE(is_put_off(200));
  CHECK(s.Filter(gang[0])["code"] == "not_planned");
  s.Add(gang);
  CHECK(s.Plan(gang) == "n0");
  s.Update(gang[0].Unschedulable("muster.sched: the pod waits to be planned"));
  s.Pass(0);
  CHECK(s.requeues == 1);
}

TEST_CASE("A requeue for a plan goes before the reports that wait") {
  Planning s;
  s.Send({{"op", "configure"}, {"config", {{"maxInFlight", 1}}}});
  s.AddNodes(1);
  s.Nominate("earlier", TestPod("other"), "n0");
  s.Add(GpuGang("g", 1)[0].Unschedulable());
  CHECK(s.NextRequest()["path"] == "/api/v1/namespaces/ml/pods/g-0/status");
}

TEST_CASE("A requeue waits while the scheduler retries many pods anyway, but not for long") {
  Planning s;
  s.AddNodes(1);
  const TestPod running = s.Fill("n0");
  const Pods first = {GpuGang("first", 1)[0].Unschedulable()};
  const Pods others =
      Each(GpuGang("second", 32, 1, 8), [](const TestPod& pod) { return pod.Unschedulable(); });
  s.Add(first);
  s.Add(others);
  s.Delete(running);
  const Millis busy = GENERATE(100, 4000);
  for (Millis passed = 0; passed < busy; passed += 40) {
    CHECK(s.requeues == (passed < 3 * kSecond ? 0 : 1));
    REQUIRE(s.Filter(others[0])["code"] == "does_not_fit");
    s.Pass(40);
  }
  s.Pass(300);
  CHECK(s.requeues == 1);
}

TEST_CASE("A member whose node is not in a sample takes one like it") {
  Planning s;
  s.SkipSchemas();
  s.AddNodes(300);
  const Pods gang = GpuGang("g", 2);
  s.Add(gang);
  CHECK(s.Filter(gang[0], Sample(100))["nodes"] == Json::array({"n100"}));
  CHECK(s.Plan(gang) == "n100 n1");
}

TEST_CASE(
    "Members that share a node are nominated for it when a sample lacks it, unless in a rush") {
  Planning s;
  s.SkipSchemas();
  s.AddNodes(300);
  const Pods gang = GpuGang("g", 2, 4);
  s.Add(gang);
  REQUIRE(s.Plan(gang) == "n0 n0");
  SECTION("quiet") {
    CHECK(s.Filter(gang[0], Sample(100))["code"] == "node_not_offered");
    s.Pass(0);
    CHECK(s.nominations == Json::array({"n0", "n0"}));
    CHECK(s.Filter(gang[0], {"n0"})["ok"] == true);
  }
  SECTION("rush") {
    s.Add(GpuGang("other", 33));
    CHECK(s.Filter(gang[0], Sample(100))["nodes"] == Json::array({"n100"}));
    s.Pass(0);
    CHECK(s.nominations.empty());
  }
}

TEST_CASE("Where all room is claimed, like members of two gangs change places for a sample") {
  Planning s;
  s.SkipSchemas();
  s.AddNodes(101);
  const Pods first = GpuGang("a", 1);
  Pods second = GpuGang("b", 100);
  Texts offer = Sample(1);
  bool changes = false;
  SECTION("alike") { changes = true; }
  SECTION("the offer is whole") { offer.pop_back(); }
  SECTION("another run time") { second = Annotated(second, "muster.sched/run-time", "1h"); }
  SECTION("another priority") { second = With(second, "/spec/priority", -1); }
  SECTION("a topology") { second = Annotated(second, "muster.sched/prefer-topology", kRack); }
  s.Add(first);
  REQUIRE(s.Plan(first) == "n0");
  s.Add(second);
  REQUIRE(s.Plan({second[0]}) == "n1");
  CHECK(s.Filter(first[0], offer)["ok"] == changes);
  CHECK(s.Plan({first[0], second[0]}) == (changes ? "n1 n0" : "n0 n1"));
}

TEST_CASE(
    "A requeue nominates only where the scheduler samples, and not for longer than the claim") {
  Planning s;
  s.SkipSchemas();
  const bool is_large = GENERATE(true, false);
  s.AddNodes(is_large ? 101 : 100);
  const Pods gang = GpuGang("g", 2);
  s.Add({gang[0].Unschedulable(), gang[1]});
  s.Pass(0);
  CHECK(std::exchange(s.nominations, Json::array()) ==
        (is_large ? R"(["n0","n1"])"_json : "[]"_json));
  s.Delete(gang[1]);
  s.Pass(0);
  CHECK(s.nominations == (is_large ? "[null]"_json : "[]"_json));
}

TEST_CASE("A nomination that a predecessor left on a waiting member is ended") {
  Planning s;
  s.Configure(R"({"sources":["nodes"]})"_json);
  const auto nominated = [](const TestPod& pod) {
    return pod.With("/status/nominatedNodeName", "n0");
  };
  s.Add({nominated(GpuGang("g", 2)[0]), nominated(GpuPod("preemptor-of-no-gang"))});
  s.Pass(0);
  CHECK(s.nominations.empty());
  s.SendAll({{{"op", "source"}, {"resource", "nodes"}, {"phase", "list"}},
             R"({"kind":"NodeList","items":[]})"_json});
  s.Pass(0);
  CHECK(s.nominations == "[null]"_json);
}

TEST_CASE("A filter call is put off while its gang is being created, for a moment") {
  Planning s;
  s.AddNodes(2);
  const Pods gang = GpuGang("g", 2);
  s.Add(gang[0]);
  const auto filter = [&](Millis waited) {
    return s.Ask(
        {{"op", "admit"}, {"pod", gang[0].json}, {"nodes", {"n0", "n1"}}, {"waitedMs", waited}});
  };
  CHECK(filter(0)["askAgainMs"] == 1);
  s.Pass(199);
  CHECK(filter(199).contains("askAgainMs"));
  SECTION("the last member comes") {
    s.Add(gang[1]);
    CHECK(s.Plan(gang) == "n0 n1");
    CHECK(s.requeues == 0);
    CHECK(filter(199)["nodes"] == Json::array({"n0"}));
  }
  SECTION("the gang has had its moment") {
    s.Pass(1);
    CHECK(filter(0)["code"] == "too_few_members");
    CHECK_FALSE(filter(0).contains("askAgainMs"));
  }
  SECTION("the host cannot wait") { CHECK_FALSE(s.Filter(gang[0]).contains("askAgainMs")); }
}

TEST_CASE("A member in a rack asks again until a sample has its node, and in the end moves") {
  Planning s;
  s.SkipSchemas();
  for (int i = 0; i < 300; ++i)
    s.AddNode(Concat("n", i), 8, {{kRack, i >= 99 && i <= 101 ? "r" : Concat(i)}});
  const Pods gang = Annotated(GpuGang("g", 2), "muster.sched/require-topology", kRack);
  s.Add(gang);
  REQUIRE(s.Plan(gang) == "n99 n100");
  CHECK(s.Filter(gang[0], Sample(100))["code"] == "node_not_offered");
  s.Pass(0);
  CHECK(s.nominations == Json::array({"n99", "n100"}));
  SECTION("found") { CHECK(s.Filter(gang[0], Sample(0))["nodes"] == Json::array({"n99"})); }
  SECTION("never offered") {
    int misses = 1;
    while (misses < 100 && s.Filter(gang[0], Sample(100))["ok"] == false) ++misses;
    CHECK(misses == 9);
    CHECK(s.Plan(gang) == "n101 n100");
  }
}

TEST_CASE("A member in a rack keeps its node while the scheduler may only lag") {
  Planning s;
  s.AddRack("r1", 2);
  const Pods gang = Annotated(GpuGang("g", 2), "muster.sched/require-topology", kRack);
  s.Add(gang);
  CHECK(s.Filter(gang[0], {"r1-1"})["code"] == "node_not_offered");
  CHECK(s.Plan(gang) == "r1-0 r1-1");
  s.Pass(kSecond);
  CHECK(s.Filter(gang[0], {"r1-1"})["ok"] == true);
  CHECK(s.Plan(gang) == "r1-1 r1-0");
}

TEST_CASE("Nodes that a full offer lacks are ruled out, and the gang is planned again") {
  Planning s;
  s.AddRack("r1", 2);
  s.AddRack("r2", 3);
  const Pods gang = Annotated(GpuGang("g", 2), "muster.sched/require-topology", kRack);
  s.Add(gang);
  CHECK(s.Schedule(gang[0]) == "r1-0");
  const bool has_other_rack = GENERATE(true, false);
  const Texts offer = has_other_rack ? Texts{"r2-1", "r2-2"} : Texts{"r2-2"};
  // At first the scheduler's view may only be behind ours.
  CHECK(s.Filter(gang[1], offer)["code"] == "node_not_offered");
  s.Pass(kSecond);
  CHECK(s.Result("g-0").empty());
  CHECK(s.requeues == 1);
  s.Filter(gang[1], offer);
  CHECK(s.Code("g-0") == "plan_lost");
  if (has_other_rack) {
    CHECK(s.Plan(gang) == "r2-1 r2-2");
  } else {
    CHECK(s.Message(gang).contains("the scheduler rules out the nodes that have room"));
    CHECK(s.Filter(gang[0])["code"] == "backing_off");
    s.Pass(16 * kSecond);
    CHECK(s.Plan(gang) == "r1-0 r1-1");
  }
}

TEST_CASE("A gang whose last member never comes lets go long before its deadline") {
  Planning s;
  s.AddNodes(2);
  const Pods gang = GpuGang("g", 2);
  const Pods behind = GpuGang("later", 2);
  s.Add(gang);
  s.Schedule(gang[0]);
  s.Add(behind);
  s.Update(gang[1].Unschedulable("cannot allocate all claims"));
  s.Pass(16 * kSecond);
  CHECK(s.Code("g-0") == "gang_timeout");
  CHECK(s.Message(gang) == "1 of 2 placed; 1 does not fit: cannot allocate all claims");
  CHECK(s.Plan(behind) == "n0 n1");
}

TEST_CASE("A split gang keeps its room for the whole timeout, though no member comes") {
  Planning s;
  s.AddNodes(2);
  const Pods split = GpuGang("split", 2);
  const Pods waiting = {split[1], GpuGang("later", 1)[0]};
  s.Add(split[0].On("n0"));
  s.Add(waiting);
  CHECK(s.Plan(waiting) == "n1 -");
  s.Pass(119 * kSecond);
  CHECK(s.Plan(waiting) == "n1 -");
  s.Pass(2 * kSecond);
  CHECK(s.Plan(waiting) == "- n1");
}

TEST_CASE("After a restart, a split gang goes before bind calls that came during the list") {
  Planning s(GENERATE(true, false));
  s.Send({{"op", "configure"}, {"config", R"({"sources":["nodes"]})"_json}});
  const Pods split = GpuGang("split", 2);
  const TestPod early = GpuGang("early", 1)[0];
  s.AddNodes(2);
  s.Add({split[0].On("n0"), split[1], early});
  s.Filter(early);
  s.Reserve(early, "n1");
  s.SendAll({{{"op", "source"}, {"resource", "nodes"}, {"phase", "list"}},
             {{"kind", "NodeList"}, {"items", {s.nodes["n0"], s.nodes["n1"]}}}});
  CHECK(s.Plan({split[1], early}) == "n1 -");
  CHECK(s.Result("early-0") == "failed");
  CHECK(s.bindings == 0);
}

TEST_CASE("A member that is steered has until the deadline, as its volumes may take long") {
  Planning s;
  s.AddNodes(1);
  const Pods gang = GpuGang("g", 1);
  s.Add(gang);
  s.Filter(gang[0]);
  s.Pass(119 * kSecond);
  CHECK(s.Plan(gang) == "n0");
  s.Pass(kSecond);
  CHECK(s.Plan(gang) == "-");
}

TEST_CASE("A gang's rests do not grow while the scheduler is down") {
  Planning s;
  s.AddNodes(1);
  const Pods gang = GpuGang("g", 1);
  s.Add(gang);
  s.Pass(kHour);
  CHECK(s.Group(gang[0]).value("backoffUntil", Millis{0}) <= s.now() + 16 * kSecond);
}

TEST_CASE("A plan that loses a node is made again around the held members, or let go at once") {
  Planning s;
  const bool has_spare = GENERATE(true, false);
  s.AddNodes(has_spare ? 3 : 2);
  const Pods gang = GpuGang("g", 2);
  s.Add(gang);
  s.Schedule(gang[0]);
  Json& node = s.nodes["n1"];
  SECTION("to another scheduler") { s.Fill("n1", 1); }
  SECTION("deleted") { s.Event("DELETED", node); }
  SECTION("tainted") {
    node["spec"]["taints"] = R"([{"key":"broken","effect":"NoSchedule"}])"_json;
    s.Send(node);
  }
  SECTION("shrunk") {
    node["status"]["allocatable"][kGpu] = "7";
    s.Send(node);
  }
  CHECK(s.Plan(gang) == (has_spare ? "- n2" : "- -"));
  CHECK(s.Code("g-0") == (has_spare ? "" : "plan_lost"));
}

TEST_CASE("No binding goes to room that is gone, with planning or without") {
  Planning s(GENERATE(true, false));
  s.AddNodes(2);
  const Pods gang = GpuGang("g", 2);
  s.Add(gang);
  s.Pass(0);
  s.Reserve(gang[0], "n0");
  SECTION("held") {}
  SECTION("queued") { s.Reserve(gang[1], "n1"); }
  s.Fill("n0", 1);
  CHECK(s.Code("g-0") == "room_taken");
}

TEST_CASE("A bind call for a full node waits a moment for the watch, and is then refused") {
  Planning s(GENERATE(true, false));
  s.AddNodes(1);
  const TestPod running = s.Fill("n0");
  s.Add(GpuPod("a"));
  s.Reserve(GpuPod("a"), "n0");
  s.Pass(kSecond);
  const bool leaves = GENERATE(true, false);
  if (leaves) s.Delete(running);
  s.Pass(kSecond);
  CHECK(s.bindings == (leaves ? 1 : 0));
  CHECK(s.Code("a") == (leaves ? "" : "room_taken"));
}

TEST_CASE("A resource that the node does not list is the scheduler's business") {
  Planning s;
  s.AddNodes(1);
  const TestPod pod = TestPod("a").Requests("example.com/from-a-driver", "1");
  s.Add(pod);
  s.Schedule(pod);
  s.Pass(0);
  CHECK(s.bindings == 1);
}

TEST_CASE("Bind calls that outlive the module are held again once their gang is planned") {
  Planning s;
  s.AddNodes(3);
  const Pods gang = GpuGang("g", 2);
  s.Add(gang);
  s.Reserve(gang[0], "n2");
  s.Reserve(gang[1], "n0");
  s.Pass(0);
  CHECK(s.bindings == 2);
}

TEST_CASE("The scheduler chooses for a gang that goes by load, among all unclaimed room") {
  Planning s;
  s.AddNodes(3);
  const Pods gang = Each(GangOf("g", 2, 2), [](auto& pod) { return pod.Requests("cpu", "64"); });
  s.Add(gang);
  CHECK(s.Filter(gang[0])["nodes"] == Json::array({"n0", "n1", "n2"}));
  s.Reserve(gang[0], "n1");
  CHECK(s.Plan(gang) == "- n0");
}

TEST_CASE("Of two planned gangs that want the same devices, the later gives way") {
  Planning s;
  s.AddNodes(1);
  const auto claiming = [](const char* name) {
    return With(GangOf(name, 2, 2), "/spec/resourceClaims/0/name", "gpu");
  };
  const Pods first = claiming("first");
  const Pods second = claiming("second");
  for (const Pods& gang : {first, second}) {
    s.Add(gang);
    s.Schedule(gang[0]);
  }
  s.Update(first[1].Unschedulable("cannot allocate all claims"));
  CHECK(s.Code("second-0") == "other_gang_first");
  CHECK(s.Group(second[0])["state"] == "yielding");
  s.Schedule(first[1]);
  CHECK(s.Plan(second) == "n0 n0");
}

TEST_CASE("Turning planning off gives the claims up, and turning it on plans what waits") {
  Planning s;
  s.AddNodes(2);
  const Pods pods = {GpuGang("g", 1)[0], GpuPod("lone").Unschedulable()};
  s.Add(pods);
  for (const bool planning : {true, false, true}) {
    s.Send({{"op", "configure"}, {"config", {{"planning", planning}}}});
    CHECK(s.Plan(pods) == (planning ? "n0 n1" : "- -"));
  }
}

}  // namespace
}  // namespace muster::test
