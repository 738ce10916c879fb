// Who is evicted. Most cases are what users of other schedulers have reported.
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "unit/queue_rig.h"

namespace muster::test {
namespace {

struct Preempting : Queueing {
  explicit Preempting(int node_count, Json settings = Json::object())
      : Queueing(node_count, (settings["preemption"] = true, settings)) {}

  void SubmitUrgent(const Pods& job) { Submit(AtPriority(100, job)); }
  void EndVictims() {
    for (const std::string& name : std::set(evicted)) End(name);
  }
  void SetBudget(const std::string& app, int allowed, int desired, int observed = 1) {
    Send({{"apiVersion", "policy/v1"},
          {"kind", "PodDisruptionBudget"},
          {"metadata", {{"namespace", "ml"}, {"name", app}, {"generation", 1}}},
          {"spec", {{"selector", {{"matchLabels", {{"app", app}}}}}}},
          {"status",
           {{"disruptionsAllowed", allowed},
            {"desiredHealthy", desired},
            {"observedGeneration", observed}}}});
    Wait(0);
  }
};

TEST_CASE("An urgent gang evicts the two small gangs, whole, and not the large one") {
  Preempting s(9);
  s.Run(OwnedBy("Job", "a", GpuGang("a", 2)), {"n5", "n6"});
  s.Run(GpuGang("b", 2), {"n7", "n8"});
  s.Wait(5 * kSecond);
  s.Run(GpuGang("large", 5), {"n0", "n1", "n2", "n3", "n4"});
  s.SubmitUrgent(OwnedBy("Job", "urgent", GpuGang("urgent", 4)));
  CHECK(s.Evicted() == "a-0 a-1 b-0 b-1");
  CHECK(s.Waiting("urgent")["reason"] == "Preempting");
  CHECK(s.Waiting("urgent")["expectedStart"] == s.now() + 30 * kSecond);
  CHECK(s.NewsOf("evicted") == "a b");

  REQUIRE(s.events.size() == 3);
  CHECK(s.events[0]["involvedObject"]["name"] == "a");
  CHECK(s.events[0]["message"] == "loses 2 pods to make room for ml/urgent");
  CHECK(s.events[2]["involvedObject"]["name"] == "urgent");
  CHECK(s.events[2]["message"] == "preempts ml/a and ml/b");
  s.EndVictims();
  CHECK(s.NodesOf("urgent") == "n5 n6 n7 n8");
}

TEST_CASE("Nobody is evicted for room that the anti-affinity of another pod closes") {
  const std::string node = GENERATE("n0", "n1");
  Preempting s(2);
  s.Run(GpuGang("low", 1), {"n0"});
  s.Run(AtPriority(200, GpuGang("high", 1)), {"n1"});
  s.Run(Repelling("app", "urgent", {TestPod("shy")}), {node});
  s.SubmitUrgent(Labelled(GpuGang("urgent", 1), "app", "urgent"));
  CHECK(s.Evicted() == (node == "n0" ? "" : "low-0"));
  CHECK(s.Says("urgent").contains("the anti-affinity of a pod that would stay") == (node == "n0"));
}

TEST_CASE("Nobody is evicted unless that is asked for, allowed, and certain to work") {
  Preempting s(2);
  s.Run(GpuGang("low", 2), {"n0", "n1"});
  const Pods urgent = GpuGang("urgent", 2);
  SECTION("it is off") {
    s.Configure({{"preemption", false}});
    s.SubmitUrgent(urgent);
  }
  SECTION("the same priority") { s.Submit(urgent); }
  SECTION("preemptionPolicy") { s.SubmitUrgent(With(urgent, "/spec/preemptionPolicy", "Never")); }
  SECTION("another queue") {
    s.Configure({{"queues", {Team("a", 0)}}});
    s.SubmitUrgent(In("a", urgent));
  }
  SECTION("a member that is not preemptible") {
    s.Store(s.pods.at("low-1").Annotation("muster.sched/preemptible",
                                          GENERATE("false", "False", "no")));
    s.SubmitUrgent(urgent);
  }
  SECTION("another scheduler's member") {
    s.Store(s.pods.at("low-1").With("/spec/schedulerName", "other"));
    s.SubmitUrgent(urgent);
  }
  SECTION("what the planner cannot check") {
    const auto [pointer, value] = GENERATE(table<std::string, Json>({
        {"/spec/resourceClaims/0", {{"name", "gpu"}}},
        {"/spec/topologySpreadConstraints/0", {{"whenUnsatisfiable", "DoNotSchedule"}}},
        {"/spec/volumes/0/persistentVolumeClaim/claimName", "unbound"},
    }));
    s.SubmitUrgent(With(urgent, pointer, value));
    CHECK(s.Says("urgent").contains("; cannot preempt, since Muster cannot check"));
  }
  SECTION("anti-affinity to a pod that stays") {
    s.Run({TestPod("other").Label("app", "x").With("/spec/priority", 100)}, {"n0"});
    const Json term = {{"topologyKey", "kubernetes.io/hostname"},
                       {"labelSelector", {{"matchLabels", {{"app", "x"}}}}}};
    s.SubmitUrgent(With(
        Labelled(urgent, "app", "x"),
        "/spec/affinity/podAntiAffinity/requiredDuringSchedulingIgnoredDuringExecution/0", term));
  }
  s.Wait(kMinute);
  CHECK(s.Evicted().empty());
  CHECK(s.Order() == "urgent");
}

TEST_CASE("Nobody is evicted for a gang that could not start even then") {
  Preempting s(3);
  s.Run(GpuGang("low", 2), {"n0", "n1"});
  s.Run(AtPriority(100, GpuGang("equal", 1)), {"n2"});
  s.SubmitUrgent(GpuGang("urgent", 3));
  CHECK(s.Evicted().empty());
  CHECK(s.Says("urgent").contains(
      "; cannot preempt, since the jobs that it may evict would not make room"));
  s.End("equal");
  CHECK(s.Evicted() == "low-0 low-1");
}

TEST_CASE("A gang loses its members above the minimum, or all of them") {
  const auto [nodes, victims] = GENERATE(table<int, std::size_t>({{1, 1}, {2, 2}, {3, 4}}));
  Preempting s(4);
  Pods gang = GpuGang("elastic", 4, 8, 2);
  gang[0] = gang[0].Label("training.kubeflow.org/replica-type", "master");
  s.Run(gang, {"n0", "n1", "n2", "n3"});
  s.SubmitUrgent(GpuGang("urgent", nodes));
  CHECK(s.evicted.size() == victims);
  CHECK(s.evicted.contains("elastic-0") == (victims == 4));
}

TEST_CASE("Victims are chosen by node, so that scattered GPUs are not freed for a large pod") {
  Preempting s(2);
  for (int i = 0; i < 16; ++i) {
    s.Run({GpuPod(Concat("on", i % 2, "-", i), 1)}, {Concat("n", i % 2)});
    s.Wait(kMinute);
  }
  s.SubmitUrgent({GpuPod("urgent")});
  CHECK(s.Evicted() == "on1-1 on1-11 on1-13 on1-15 on1-3 on1-5 on1-7 on1-9");
  s.EndVictims();
  CHECK(s.Runs("urgent"));
}

TEST_CASE("A preemptor that cannot borrow keeps its quota from its victims' new pods") {
  Preempting s(3, {{"queues", {Team("ml", 8)}}});
  s.Run(GpuGang("low", 1), {"n0"});
  s.SubmitUrgent(Annotated(GpuGang("urgent", 1), "muster.sched/preemptible", "false"));
  s.Submit(GpuGang("again", 1));
  CHECK_FALSE(s.Runs("again"));
  s.EndVictims();
  CHECK(s.Runs("urgent"));
  CHECK(s.Runs("again"));
  CHECK(s.NewsOf("evicted") == "low");
}

TEST_CASE("A gang evicts nobody for members that it can run without") {
  Preempting s(2);
  s.Run(GpuGang("low", 1), {"n0"});
  s.SubmitUrgent(GpuGang("elastic", 2, 8, 1));
  s.Wait(kMinute);
  CHECK(s.NodesOf("elastic") == "n1 -");
  CHECK(s.Evicted().empty());
}

TEST_CASE("A preemption that counted on another's victims is called off with it") {
  Preempting s(3);
  s.Run(GpuGang("wide", 2), {"n0", "n1"});
  s.Run(AtPriority(1, GpuGang("narrow", 1)), {"n2"});
  Lines delayed;
  s.intercept = [&](const Json& request) {
    if (request["method"] == "DELETE") delayed.push_back(request);
    return request["method"] == "DELETE";
  };
  s.SubmitUrgent(GpuGang("first", 1));
  s.SubmitUrgent(GpuGang("second", 2));
  REQUIRE(delayed.size() == 3);
  s.End("first");
  s.intercept = [](const Json& /*request*/) { return false; };
  for (const Json& dry_run : delayed) s.Answer(dry_run, 200);
  s.Wait(kSecond);
  CHECK(s.Evicted() == "wide-0 wide-1");
  s.EndVictims();
  CHECK(s.Runs("second"));
}

TEST_CASE("Quota and placement are one decision") {
  Preempting s(2, {{"queues", {Team("ml", 8, 16)}}});
  SECTION("a job that has quota and no node takes none of that quota") {
    s.Fill("n0", 1);
    s.Fill("n1", 1);
    s.SubmitUrgent(GpuGang("urgent", 1));
    CHECK(s.List("queues")[1]["held"].empty());
    CHECK(s.Waiting("urgent")["reason"] == "DoesNotFit");
  }
  SECTION("a job that has a node and no quota evicts for that") {
    s.AddNode("n2");
    s.Run({GpuPod("low-0"), GpuPod("low-1")}, {"n0", "n1"});
    s.SubmitUrgent(GpuGang("urgent", 1));
    CHECK(s.Evicted() == "low-0");
    CHECK_FALSE(s.Runs("urgent"));
    s.EndVictims();
    CHECK(s.Runs("urgent"));
  }
}

TEST_CASE("A job that waits for its victims blocks only the nodes that it will take") {
  Preempting s(1);
  s.AddNode("small", 4);
  s.Run(GpuGang("low", 1), {"n0"});
  s.SubmitUrgent(GpuGang("urgent", 1));
  s.Submit(GpuGang("later", 1, 4));
  CHECK(s.NodesOf("later") == "small");
}

TEST_CASE("Freed room is kept from small jobs, and from victims that are created again") {
  Preempting s(2);
  s.Run(OwnedBy("Job", "low", GpuGang("low", 2, 8)), {"n0", "n1"});
  s.SubmitUrgent(GpuGang("urgent", 2));
  s.End("low-0");
  s.Submit({OwnedBy("Job", "low", GpuGang("low", 3, 8, 2))[2]});
  s.Submit(Lasting(GpuGang("small", 1, 1), "1s"));
  s.Submit(AtPriority(200, With(GpuGang("higher", 1), "/spec/preemptionPolicy", "Never")));
  CHECK(s.NodesOf("low") == "n1 -");
  CHECK(s.Order() == "higher urgent small");
  s.End("low-1");
  CHECK(s.Runs("urgent"));
}

TEST_CASE("A queue takes its guarantee back, down to the borrower's, which does not strike back") {
  Preempting s(4, {{"queues", {Team("a", 24), Team("b", 16)}}});
  for (int i = 0; i < 4; ++i) s.Submit(In("b", AtPriority(100, GpuGang(Concat("b", i), 1))));
  s.Submit(In("a", GpuGang("a0", 2)));
  CHECK(s.Evicted() == "b2-0 b3-0");
  s.Submit(In("a", GpuGang("a1", 1)));
  s.EndVictims();
  for (int i = 4; i < 6; ++i) s.Submit(In("b", AtPriority(100, GpuGang(Concat("b", i), 1))));
  s.Wait(kHour);
  CHECK(s.Runs("a0"));
  CHECK(s.evicted.size() == 2);
  CHECK(s.Says("a1").contains("their queue's guarantee"));
}

TEST_CASE("Terminating pods count until they are gone, and nobody else is chosen meanwhile") {
  Preempting s(2);
  s.Run({GpuPod("low-0"), GpuPod("low-1")}, {"n0", "n1"});
  s.SubmitUrgent(GpuGang("urgent", 1));
  s.Wait(5 * kMinute);
  CHECK(s.Evicted() == "low-0");
  CHECK_FALSE(s.Runs("urgent"));
  CHECK(s.Says("urgent").ends_with("since ml/low-0 is still terminating"));
  s.Wait(kMinute);
  CHECK(s.Evicted() == "low-0 low-1");
}

TEST_CASE("One victim is evicted where one suffices") {
  Preempting s(2);
  for (int i = 0; i < 8; ++i) s.Run({GpuPod(Concat("small", i), 1)}, {"n0"});
  s.Run({GpuPod("single", 2)}, {"n1"});
  s.SubmitUrgent(GpuGang("urgent", 1));
  CHECK(s.Evicted() == "single");
}

TEST_CASE("The lowest priorities go first, and then the least work is lost") {
  Preempting s(3);
  s.Run({GpuPod("old")}, {"n0"});
  s.Wait(kHour);
  s.Run({GpuPod("young")}, {"n1"});
  s.Run(AtPriority(1, {GpuPod("higher", 1)}), {"n2"});
  s.SubmitUrgent(GpuGang("first", 1));
  CHECK(s.Evicted() == "young");
  s.SubmitUrgent(GpuGang("second", 1));
  CHECK(s.Evicted() == "old young");
}

TEST_CASE("A pod that takes no GPU is a victim if its CPU, its port or its slot is in the way") {
  Preempting s(1);
  const Pods urgent = With(GpuGang("urgent", 1), "/spec/containers/0/resources/requests/cpu", "8");
  SECTION("CPU") {
    s.Run({TestPod("blocker").Requests("cpu", "60"), TestPod("harmless")}, {"n0"});
    s.SubmitUrgent(urgent);
  }
  SECTION("port") {
    const std::string port = "/spec/containers/0/ports/0/hostPort";
    s.Run({TestPod("blocker").With(port, 80), TestPod("harmless")}, {"n0"});
    s.SubmitUrgent(With(urgent, port, 80));
  }
  SECTION("slot") {
    s.Send(s.nodes["n0"].patch(
        R"([{"op":"add","path":"/status/allocatable/pods","value":"1"}])"_json));
    s.Run({TestPod("blocker")}, {"n0"});
    s.SubmitUrgent(urgent);
  }
  CHECK(s.Evicted() == "blocker");
}

TEST_CASE("For a gang that requires a rack, the cheapest rack is cleared") {
  Preempting s(0);
  for (const char* rack : {"r1", "r2", "r3"}) s.AddRack(rack, 2);
  s.Run({GpuPod("a", 3), GpuPod("b", 3), GpuPod("c", 1), GpuPod("d", 8), GpuPod("e", 4)},
        {"r1-0", "r1-1", "r2-0", "r2-1", "r3-0"});
  s.SubmitUrgent(Annotated(GpuGang("urgent", 2), "muster.sched/require-topology", kRack));
  CHECK(s.Evicted() == "e");
}

TEST_CASE("A victim is marked as kube-scheduler marks it, and does not count as finished") {
  Preempting s(2);
  s.Run(OwnedBy("Job", "low", GpuGang("low", 2)), {"n0", "n1"});
  s.SubmitUrgent(GpuGang("urgent", 2));
  const Json mark = s.Shown("low-0", "DisruptionTarget");
  CHECK(mark["status"] == "True");
  CHECK(mark["reason"] == "PreemptionByScheduler");
  s.Store(s.pods.at("low-0").Phase("Succeeded"));
  s.Submit({OwnedBy("Job", "low", GpuGang("low", 3, 8, 2))[2]});
  CHECK(s.Group(s.pods.at("low-2"))["message"] == "1 of 2 created");
}

TEST_CASE("A disruption budget is never broken, even while its status trails") {
  Preempting s(3);
  s.Run(Labelled({GpuPod("p0"), GpuPod("p1"), GpuPod("p2")}, "app", "x"), {"n0", "n1", "n2"});
  s.SetBudget("other", 0, 5);
  s.SetBudget("x", 3, 0, /*observed=*/0);
  s.SubmitUrgent(GpuGang("first", 1));
  CHECK(s.Evicted().empty());
  s.SetBudget("x", 1, 2);
  CHECK(s.Evicted() == "p0");
  s.SubmitUrgent(GpuGang("second", 1));
  s.EndVictims();
  s.Wait(kMinute);
  CHECK(s.Evicted() == "p0");
  CHECK(s.Says("second").contains("a disruption budget"));
}

TEST_CASE("Nobody is evicted while the disruption budgets cannot be read, and all else goes on") {
  const std::string budgets = "poddisruptionbudgets.policy";
  Preempting s(2, {{"sources", {budgets}}});
  s.Run(GpuGang("low", 1), {"n0"});
  s.Submit(GpuGang("other", 1));
  CHECK(s.Runs("other"));
  s.SubmitUrgent(GpuGang("urgent", 2));
  CHECK(s.Says("urgent").contains("cannot preempt, since Muster cannot read the disruption"));
  const auto list = [&] {
    s.SendText(Json({{"op", "source"}, {"resource", budgets}, {"phase", "list"}}).dump() +
               R"({"kind":"List","metadata":{"resourceVersion":"1"},"items":[]})");
  };
  list();
  s.Send({{"op", "source"}, {"resource", budgets}, {"phase", "watch"}, {"status", 403}});
  s.Wait(kMinute);
  CHECK(s.Evicted().empty());
  CHECK(s.Stats()["ready"] == true);
  list();
  s.Wait(0);
  CHECK(s.Evicted() == "low-0 other-0");
}

TEST_CASE("A job is safe for the minimum run time") {
  Preempting s(1, {{"minRunTimeMs", 10 * kMinute}});
  s.Run(GpuGang("low", 1), {"n0"});
  s.SubmitUrgent(GpuGang("urgent", 1));
  s.Wait(9 * kMinute);
  CHECK(s.Evicted().empty());
  s.Wait(kMinute + kSecond);
  CHECK(s.Evicted() == "low-0");
}

TEST_CASE("A backfilled job that overruns is the first victim, even of the same priority") {
  Preempting s(2);
  s.Run(Lasting(GpuGang("running", 1), "1h"), {"n0"});
  s.Submit(GpuGang("big", 2));
  s.Submit(Lasting(GpuGang("liar", 1), "5m"));
  s.Wait(50 * kMinute);
  CHECK(s.Evicted().empty());
  s.End("running");
  CHECK(s.Evicted() == "liar-0");
}

}  // namespace
}  // namespace muster::test
