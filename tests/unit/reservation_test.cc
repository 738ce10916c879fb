// Reservations and backfill.
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "unit/queue_rig.h"

namespace muster::test {
namespace {

TEST_CASE("The first job that must wait reserves the nodes that will be free soonest") {
  Queueing s(3);
  s.Run(Lasting(GpuGang("late", 1), "3h"), {"n0"});
  s.Run(Lasting(GpuGang("soon", 1), "10m"), {"n1"});
  s.Run(Lasting(GpuGang("next", 1), "1h"), {"n2"});
  s.Submit(GpuGang("big", 2));
  CHECK(s.Waiting("big")["nodes"] == Json{"n1", "n2"});
  CHECK(s.Waiting("big")["expectedStart"] == kStart + kHour);
  CHECK(NamesIn(s.Waiting("big")["blockers"]) == "next soon");

  s.Submit(GpuGang("small", 1, 1));
  s.End("soon");
  CHECK_FALSE(s.Runs("small"));
  CHECK(s.Waiting("small")["reason"] == "RoomReserved");

  SECTION("and starts there") {
    s.End("next");
    CHECK(s.NodesOf("big") == "n1 n2");
    CHECK(s.NewsOf("reserved") == "big small");
    CHECK(s.NewsOf("started") == "big");
  }
  SECTION("or wherever room comes first") {
    s.End("late");
    CHECK(s.NodesOf("big") == "n0 n1");
  }
  SECTION("until it is deleted") {
    s.End("big");
    CHECK(s.NodesOf("small") == "n1");
  }
  SECTION("unless a job goes before it") {
    s.Submit(AtPriority(1, GpuGang("urgent", 3)));
    CHECK(s.Waiting("urgent")["reserves"] == true);
    CHECK(s.Waiting("big")["reserves"] == false);
    s.End("next");
    CHECK_FALSE(s.Runs("big"));
  }
}

TEST_CASE("A reservation moves when a pod's early end frees another node sooner, and only then") {
  Queueing s(2);
  s.Run(Lasting(GpuGang("soon", 1), "1h"), {"n0"});
  s.Run(Lasting(GpuGang("brief", 1, 2), "30m"), {"n1"});
  s.Run(Lasting(GpuGang("long", 1, 2), "2h"), {"n1"});
  s.Run(Lasting(GpuGang("longest", 1, 2), "3h"), {"n1"});
  s.Submit(GpuGang("big", 1));
  s.Wait(kMinute);
  s.End("longest");
  CHECK(s.Waiting("big")["nodes"] == Json::array({"n0"}));
  s.End("long");
  CHECK(s.Waiting("big")["nodes"] == Json::array({"n1"}));
}

TEST_CASE("A later job may use reserved room only if it will end before the reserved start") {
  Queueing s(2);
  s.Run(Lasting(GpuGang("running", 1), "1h"), {"n0"});
  s.Submit(GpuGang("big", 2));
  s.Submit(GpuGang("unknown", 1, 4));
  s.Submit(Lasting(GpuGang("long", 1, 4), "1h"));
  s.Submit(Lasting(GpuGang("short", 1, 4), "59m"));
  s.Submit(With({GpuPod("deadline", 4)}, "/spec/activeDeadlineSeconds", 600));
  CHECK(s.Order() == "big unknown long");
  CHECK(s.NodesOf("short") == "n1");
  CHECK(s.NodesOf("deadline") == "n1");
  CHECK(s.NewsOf("backfilled") == "short deadline");
  CHECK(s.news().back()["other"]["name"] == "big");
  Json marked;
  for (const Json& pod : s.List("pods")) {
    if (pod.value("backfilled", false)) marked.push_back(pod);
  }
  CHECK(NamesIn(marked) == "deadline short-0");
  CHECK(s.Waiting("big")["expectedStart"] == kStart + kHour);
  CHECK(s.Says("big").contains("the cluster has 0"));
}

TEST_CASE("Room that a reservation will not need may be taken for any time") {
  Queueing s(2);
  s.Run(Lasting(GpuGang("running", 2, 6), "1h"), {"n0", "n1"});
  s.Submit(GpuGang("big", 2, 7));
  s.Submit(GpuGang("fits", 2, 1));
  s.Submit(GpuGang("excess", 1, 1));
  CHECK(s.NodesOf("fits") == "n0 n1");
  CHECK_FALSE(s.Runs("excess"));
  s.End("running");
  CHECK(s.Runs("big"));
}

TEST_CASE("A pod that has not had to wait keeps off reserved room too") {
  Queueing s(3);
  s.Run(Lasting(GpuGang("running", 1), "1h"), {"n0"});
  s.Run(Lasting(GpuGang("longer", 1, 1), "9h"), {"n2"});
  s.Submit(GpuGang("big", 2));
  const TestPod lone =
      GpuPod("lone", 1).With("/metadata/creationTimestamp", FormatTimestamp(s.now() + kSecond));
  s.Add(lone);
  CHECK(s.Filter(lone, {"n1", "n2"})["nodes"] == Json{"n2"});
  s.Reserve(lone, "n1");
  CHECK(s.Code("lone") == "room_taken");

  for (const TestPod& entitled :
       {lone.Annotation("muster.sched/run-time", "5m"), lone.With("/spec/priority", 1)}) {
    s.Update(entitled);
    CHECK_FALSE(s.Filter(entitled, {"n1", "n2"}).contains("nodes"));
  }
}

TEST_CASE("The first job on another set of nodes reserves too, and is blocked by nobody") {
  Queueing s(0);
  for (const char* node : {"a0", "a1", "b0", "b1"})
    s.AddNode(node, 8, {{"pool", std::string(1, node[0])}});
  const auto in_pool = [](const char* pool, const Pods& pods) {
    return With(pods, "/spec/nodeSelector/pool", pool);
  };
  s.Run(GpuGang("running", 2), {"a0", "b0"});
  s.Submit(in_pool("a", GpuGang("first", 2)));
  s.Submit(in_pool("b", GpuGang("passes", 1)));
  CHECK(s.NodesOf("passes") == "b1");
  s.Submit(in_pool("b", GpuGang("second", 2)));
  s.Submit(GpuGang("anywhere", 1));
  s.End("passes");
  CHECK(s.Waiting("second")["nodes"] == Json{"b0", "b1"});
  CHECK_FALSE(s.Runs("anywhere"));
}

TEST_CASE(
    "With unknown ends a job reserves the nodes with the least to wait for, and keeps to them") {
  Queueing s(3);
  s.Run(GpuGang("many", 4, 2), {"n0"});
  s.Run(GpuGang("two", 2, 4), {"n1"});
  s.Run(GpuGang("three", 3, 2), {"n2"});
  s.Submit(GpuGang("big", 1));
  CHECK(s.Says("big").ends_with(
      "; has reserved room on 1 node; waits for ml/two; place 1, in queue default; has no start "
      "time, since ml/two states no run time"));
  for (const char* pod : {"many-0", "many-1", "many-2"}) s.End(pod);
  CHECK(s.Waiting("big")["nodes"] == Json{"n1"});
}

TEST_CASE("An overrun kills nothing: the start slips, and the reason names the job") {
  Queueing s(3);
  s.Run(Lasting(GpuGang("slow", 1), "10m"), {"n0"});
  s.Run(Lasting(GpuGang("far", 1), "3d"), {"n2"});
  s.Submit(GpuGang("big", 2));
  s.Submit(Lasting(GpuGang("day", 1), "1d"));
  s.Wait(11 * kMinute);
  CHECK_THAT(
      s.Shown("big")["message"],
      Catch::Matchers::EndsWith("has no start time, since ml/slow has overrun its run time"));
  CHECK(s.Evicted().empty());
  CHECK_FALSE(s.Runs("day"));
  s.End("slow");
  CHECK(s.Runs("big"));
}

TEST_CASE("A reservation that gains nothing lets others in for as long, and doubles its patience") {
  Queueing s(2, {{"reservationPatienceMs", 10 * kMinute}});
  s.Run({GpuPod("notebook", 1)}, {"n0"});
  s.Submit(GpuGang("big", 2));
  std::string minutes;
  for (int minute = 5; minute < 100; minute += 10) {
    s.Wait(minute * kMinute + kStart - s.now());
    s.Submit(GpuGang("small", 1));
    minutes += s.Runs("small") ? "o" : "x";
    s.End("small");
  }
  CHECK(minutes == "xoxxooxxxx");
}

TEST_CASE(
    "After a wait in vain a job reserves other nodes than that of the pod which outlasted it") {
  Queueing s(2, {{"reservationPatienceMs", 10 * kMinute}});
  s.Run({GpuPod("notebook", 1)}, {"n0"});
  s.Run(GpuGang("earlier", 2, 4), {"n1"});
  s.Submit(GpuGang("big", 1));
  CHECK(s.Waiting("big")["nodes"] == Json{"n0"});
  s.Wait(15 * kMinute);
  s.Run(GpuGang("later", 2, 4), {"n1"});
  s.End("earlier");
  s.Wait(6 * kMinute);
  CHECK(s.Waiting("big")["nodes"] == Json{"n1"});
}

TEST_CASE("A job that waits for pods which never end reserves nothing, and the next one does") {
  const std::string kind = GENERATE("ReplicaSet", "StatefulSet", "DaemonSet");
  Queueing s(3);
  s.Run(OwnedBy(kind, "serve", {GpuPod("serve", 1)}), {"n0"});
  s.Run({GpuPod("batch")}, {"n1"});
  s.Submit(GpuGang("all", 3));
  s.Submit(GpuGang("pair", 2));
  CHECK(s.Says("all").contains("; waits for pods that never end, such as ml/serve; place 1"));
  CHECK(s.Waiting("pair")["nodes"] == Json{"n1", "n2"});
  s.End("serve");
  CHECK(s.Waiting("all")["reserves"] == true);
  CHECK_FALSE(s.Runs("pair"));
}

TEST_CASE("A gang that requires a rack reserves the one that will be free first") {
  Queueing s(0);
  s.AddRack("r1", 2);
  s.AddRack("r2", 2);
  s.Run(Lasting(GpuGang("a", 1), "2h"), {"r1-0"});
  s.Run(Lasting(GpuGang("b", 2), "1h"), {"r2-0", "r2-1"});
  s.Submit(Annotated(GpuGang("big", 2), "muster.sched/require-topology", kRack));
  CHECK(s.Waiting("big")["nodes"] == Json{"r2-0", "r2-1"});
  s.Submit(GpuGang("other", 1));
  CHECK(s.NodesOf("other") == "r1-1");
}

TEST_CASE("Run times are read as people type them, and one member's holds for its gang") {
  const auto [text, millis] = GENERATE(table<std::string, Millis>({{"90m", 90 * kMinute},
                                                                   {"1h 30m", 90 * kMinute},
                                                                   {"1.5h\n", 90 * kMinute},
                                                                   {"2d", 2 * kDay}}));
  Queueing s(1);
  Pods gang = GpuGang("running", 2, 4);
  gang[0] = gang[0].Annotation("muster.sched/run-time", text);
  s.Run(gang, {"n0"});
  s.Submit(GpuGang("next", 1));
  CHECK(s.Waiting("next")["expectedStart"] == kStart + millis);
}

TEST_CASE("A run time that cannot be read is reported on the pod, and counts as absent") {
  const std::string text = GENERATE("90", "01:30:00", "soon", "-5m", "0s");
  const std::string remark = "; muster.sched/run-time is \"" + text +
                             "\", which is no duration such as 90m or 1h30m, and counts as absent";
  Queueing s(2);
  s.Submit(Lasting(GpuGang("gang", 1), text));
  s.Run(Lasting({GpuPod("lone")}, text), {"n1"});
  s.Submit(Lasting(GpuGang("waits", 1), text));
  s.Wait(10 * kSecond);
  CHECK(s.Shown("gang")["message"] == "1 of 1 placed" + remark);
  CHECK(s.Shown("lone")["message"] == "the pod is in no gang" + remark);
  CHECK_THAT(s.Shown("waits")["message"], Catch::Matchers::ContainsSubstring(remark + "; place 1"));
}

}  // namespace
}  // namespace muster::test
