// How teams share the cluster.
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <ranges>

#include "unit/queue_rig.h"

namespace muster::test {
namespace {

Json Teams(const std::vector<Json>& queues) { return {{"queues", queues}}; }

// That many jobs of one node, named after the namespace.
void SubmitMany(Queueing& s, const std::string& ns, int jobs) {
  for (int i = 0; i < jobs; ++i) s.Submit(In(ns, GpuGang(Concat(ns, i), 1)));
}

std::int64_t GpusOf(Queueing& s, const std::string& queue, const std::string& what = "used") {
  for (const Json& each : s.List("queues")) {
    if (each["name"] == queue) return each[what].value(kGpu, 0);
  }
  return -1;
}

TEST_CASE("Each team gets its guarantee, and what is left goes by weight") {
  Queueing s(10, Teams({Team("a", 32), Team("b", 0, 0, 2)}));
  s.Run(GpuGang("filler", 10), {"n0", "n1", "n2", "n3", "n4", "n5", "n6", "n7", "n8", "n9"});
  SubmitMany(s, "b", 10);
  SubmitMany(s, "a", 10);
  CHECK(s.Order().starts_with("a0 a1 a2 a3 b0 a4 b1 b2 a5 b3 "));
  s.End("filler");
  CHECK(GpusOf(s, "a") == 48);
  CHECK(GpusOf(s, "b") == 32);
  CHECK(GpusOf(s, "b", "asked") == 48);
}

TEST_CASE("An idle guarantee is lent out, and its owner is first when room comes back") {
  Queueing s(2, Teams({Team("a", 16)}));
  SubmitMany(s, "ml", 3);
  CHECK(GpusOf(s, "default") == 16);
  s.Submit(In("a", GpuGang("own", 2)));
  CHECK(s.Order() == "own ml2");
  s.End("ml0");
  CHECK(GpusOf(s, "a", "reserved") == 16);
  CHECK(GpusOf(s, "a", "idle") == 8);
  s.End("ml1");
  CHECK(s.Runs("own"));
}

TEST_CASE("A job above its limit is told so, and blocks nobody") {
  Queueing s(4, Teams({Team("a", 0, 16)}));
  s.Submit(In("a", GpuGang("huge", 3)));
  s.Submit(In("a", GpuGang("small", 2)));
  s.Wait(5 * kSecond);
  CHECK(s.Runs("small"));
  CHECK(s.Shown("huge")["reason"] == "AboveLimit");
  CHECK(s.Shown("huge")["message"] ==
        "asks for 24 nvidia.com/gpu, which is more than its queue's limit of 16");
  CHECK(s.Filter(s.pods.at("huge-0"))["code"] == "no_quota");
  CHECK(s.events.at(0)["type"] == "Warning");

  s.Configure(Teams({Team("a", 0, 40)}));
  s.End("small");
  CHECK(s.Runs("huge"));
}

TEST_CASE(
    "A job that waits for its queue's quota keeps that from later jobs, and no node from anyone") {
  Queueing s(4, Teams({Team("a", 0, 16)}));
  s.Run(In("a", Lasting(GpuGang("running", 1), "1h")), {"n0"});
  s.Submit(In("a", GpuGang("pair", 2)));
  s.Submit(In("a", GpuGang("long", 1)));
  s.Submit(In("a", Lasting(GpuGang("short", 1), "10m")));
  s.Submit(GpuGang("other", 2));
  CHECK(s.Order() == "pair long");
  CHECK(s.Says("pair") ==
        "asks for 16 nvidia.com/gpu, which would take its queue above its limit of 16; waits for "
        "a/running; place 1, in queue a; expected to start at 2023-11-14T23:13:20Z");
  s.End("short");
  CHECK_FALSE(s.Runs("long"));
  s.End("running");
  CHECK(s.Runs("pair"));
}

TEST_CASE("Backfill on other nodes does not take the quota that a reserved start needs") {
  Queueing s(2, Teams({Team("a", 0, 17)}));
  s.AddNode("small", 4);
  s.Run(Lasting(GpuGang("running", 1), "1h"), {"n0"});
  s.Submit(In("a", GpuGang("pair", 2)));
  s.Submit(In("a", GpuGang("one", 1, 1)));
  s.Submit(In("a", GpuGang("two", 1, 1)));
  CHECK(s.Order() == "pair two");
  s.End("running");
  CHECK(s.Runs("pair"));
}

TEST_CASE("Pods in no gang, and members above the minimum, keep to the limit too") {
  Queueing s(4, Teams({Team("ml", 0, 24)}));
  s.Submit(GpuGang("elastic", 4, 8, 2));
  CHECK(GpusOf(s, "ml") == 24);
  s.End("elastic");

  const Pods lone = {GpuPod("p0"), GpuPod("p1"), GpuPod("p2"), GpuPod("p3")};
  s.Add(lone);
  for (const TestPod& pod : lone) CHECK(s.Filter(pod)["ok"] == true);
  for (std::size_t i = 0; i < lone.size(); ++i) s.Reserve(lone[i], Concat("n", i));
  CHECK(s.Code("p3") == "no_quota");
  CHECK(s.Filter(lone[3])["code"] == "no_quota");
  CHECK(GpusOf(s, "ml", "held") == 24);
}

TEST_CASE("A namespace can use only its own queues") {
  Queueing s(4, Teams({{{"name", "usual"}, {"namespaces", {"vision", "v*-*-dev"}}},
                       {{"name", "spare"}, {"namespaces", {"vision*"}}},
                       Team("speech", 0)}));
  const auto in_queue = [](const char* queue, const Pods& pods) {
    return Labelled(pods, "muster.sched/queue", queue);
  };
  s.Submit(In("vx-a-b-dev", GpuGang("plain", 1, 1)));
  s.Submit(In("vision", in_queue("spare", GpuGang("picks", 1, 2))));
  s.Submit(In("vision", Labelled(GpuGang("peer", 1, 4), "kai.scheduler/queue", "spare")));
  s.Submit(In("vision", Labelled(GpuGang("foreign", 1), "kai.scheduler/queue", "speech")));
  CHECK(GpusOf(s, "usual") == 9);
  CHECK(GpusOf(s, "spare") == 6);

  for (const char* queue : {"speech", "default", "typo"}) {
    s.Submit(In("vision", in_queue(queue, {GpuPod(queue, 1)})));
    s.Wait(5 * kSecond);
    CHECK(s.Shown(queue)["reason"] == "UnknownQueue");
    CHECK(s.Shown(queue)["message"] ==
          Concat("its namespace has no queue \"", queue, "\", only usual, spare"));
  }
  Pods torn = In("vision", GpuGang("torn", 2, 1));
  torn[1] = torn[1].Label("muster.sched/queue", "spare");
  s.Submit(torn);
  CHECK(s.Says("torn") == R"(members disagree on the queue: "usual" and "spare")");
  s.Submit(In("vision", GpuGang("after", 1)));
  CHECK(s.Runs("after"));
}

TEST_CASE("A PodGroup's queue counts, also when the PodGroup comes after its pods") {
  Queueing s(1, Teams({Team("ml", 0), {{"name", "spare"}, {"namespaces", {"ml"}}}}));
  s.Run({GpuPod("member").Annotation("scheduling.k8s.io/group-name", "g")}, {"n0"});
  CHECK(GpusOf(s, "ml") == 8);
  s.Send(R"({"apiVersion":"scheduling.volcano.sh/v1beta1","kind":"PodGroup",
             "metadata":{"namespace":"ml","name":"g"},"spec":{"minMember":1,"queue":"spare"}})"_json);
  CHECK(GpusOf(s, "spare") == 8);
}

TEST_CASE("A job that is not preemptible cannot borrow") {
  Queueing s(4, Teams({Team("a", 8)}));
  const auto safe = [](const Pods& pods) {
    return Annotated(pods, "muster.sched/preemptible", "false");
  };
  s.Submit(In("a", safe(GpuGang("first", 1))));
  s.Submit(In("a", safe(GpuGang("second", 1))));
  s.Submit(safe(GpuGang("unowned", 1)));
  s.Submit(safe(GpuGang("cpu", 1, 0)));
  CHECK(s.Order() == "second unowned");
  CHECK(s.Says("unowned") ==
        "asks for 8 nvidia.com/gpu, which is more than its queue's guarantee of 0, and a job that "
        "is not preemptible cannot borrow");
  s.End("first");
  CHECK(s.Runs("second"));
}

TEST_CASE("A team's small jobs cannot keep its large one from starting") {
  Queueing s(4, Teams({Team("a", 0), Team("b", 0)}));
  SubmitMany(s, "a", 2);
  SubmitMany(s, "b", 2);
  s.Submit(In("a", GpuGang("big", 2)));
  for (int i = 0; i < 8; ++i) {
    for (const char* ns : {"a", "b"}) s.Submit(In(ns, GpuGang(Concat("w", ns, i), 1)));
  }
  for (const char* job : {"a0", "b0", "a1", "b1"}) s.End(job);
  CHECK(s.Runs("big"));
}

TEST_CASE("Order, shares and reservations are the same when they are rebuilt from the cluster") {
  const Json settings = Teams({Team("a", 8, 24), Team("b", 8, 0, 3)});
  Queueing s(3, settings);
  for (int i = 0; i < 4; ++i) {
    for (const char* ns : {"a", "b"})
      s.Submit(In(ns, Lasting(GpuGang(Concat(ns, i), 1 + i % 2), Concat(i + 1, "h"))));
  }
  Queueing restarted(3, settings);
  restarted.Wait(s.now() - kStart);
  for (const auto& [name, pod] : s.pods | std::views::reverse) restarted.Store(pod);
  restarted.Wait(0);
  CHECK(restarted.List("queue") == s.List("queue"));
  CHECK(s.List("queue").size() > 3);
  CHECK(GpusOf(restarted, "b") == GpusOf(s, "b"));
}

TEST_CASE("Queues that cannot be right are refused with the cause") {
  const auto [queues, message] = GENERATE(table<std::string, std::string>({
      {R"([{"name":"a"}])", "queues[0].namespaces: is missing"},
      {R"([{"name":"a b","namespaces":["a"]}])", "cannot be the value of a label"},
      {R"([{"name":"a","namespaces":["Team_A"]}])", "is not a namespace"},
      {R"([{"name":"a","namespaces":["a"],"limit":{"gpu":8}}])", "\"gpu\" is not a resource"},
      {R"([{"name":"a","namespaces":["a"],"limit":{"requests.nvidia.com/gpu":8}}])",
       "ResourceQuota"},
      {R"([{"name":"a","namespaces":["a"],"guaranteed":{"cpu":2},"limit":{"cpu":1}}])",
       "has less cpu"},
      {R"([{"name":"a","namespaces":["a"],"weight":0}])", "queues[0].weight"},
      {R"([{"name":"a","namespaces":["a"],"guarantee":{}}])", "guarantee: unknown field"},
      {R"([{"name":"default"},{"name":"default"}])", "is there twice"},
  }));
  Queueing s(0, Teams({Team("kept", 8)}));
  const Json error =
      s.Refused({{"op", "configure"}, {"config", {{"queues", Json::parse(queues)}}}});
  CHECK_THAT(error["message"], Catch::Matchers::ContainsSubstring(message));
  CHECK(GpusOf(s, "kept", "guaranteed") == 8);
}

}  // namespace
}  // namespace muster::test
