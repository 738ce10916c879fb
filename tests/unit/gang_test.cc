#include <span>

#include "base/text.h"
#include "support/session.h"

namespace muster::test {
namespace {

constexpr Millis kTimeout = 2 * kMinute;

struct Gangs : Session {
  // Adds a gang, holds its first members, and shows the others as not fitting.
  std::vector<TestPod> Stuck(std::vector<TestPod> gang, std::size_t held) {
    Add(gang);
    Hold(std::span(gang).first(held));
    for (const TestPod& pod : std::span(gang).subspan(held)) Update(pod.Unschedulable());
    return gang;
  }
  void Hold(std::span<const TestPod> pods) {
    for (const TestPod& pod : pods) Reserve(pod);
  }
  std::string Refusal(const TestPod& pod) { return Admit(pod).value("code", ""); }
  std::size_t Bindings() {
    return static_cast<std::size_t>(
        std::ranges::count_if(RunFor(0), [](const Json& r) { return r["method"] == "POST"; }));
  }
};

std::vector<TestPod> Changed(std::vector<TestPod> pods, const std::string& pointer,
                             const Json& value) {
  for (TestPod& pod : pods) pod = pod.With(pointer, value);
  return pods;
}

TEST_CASE("Members are held until the minimum is reached, and then bound together") {
  Gangs s;
  const auto gang = GangOf("g", 4, 3);
  s.Add(gang);
  s.Hold({gang.data(), 2});
  CHECK(s.Bindings() == 0);
  s.Reserve(gang[2]);
  CHECK(s.Bindings() == 3);
  CHECK(s.Result("g-0") == "success");
  s.Reserve(gang[3]);
  CHECK(s.Bindings() == 1);
}

TEST_CASE("A pod with no group, or whose group is no gang, binds at once") {
  Gangs s;
  const std::vector pods = {TestPod("alone"),
                            TestPod("basic").With("/spec/schedulingGroup/podGroupName", "g"),
                            TestPod("staged")
                                .Label("kueue.x-k8s.io/pod-group-name", "k")
                                .Annotation("kueue.x-k8s.io/pod-group-total-count", "9")
                                .Annotation("kueue.x-k8s.io/pod-group-fast-admission", "true")};
  s.Send(R"({"apiVersion":"scheduling.k8s.io/v1alpha2","kind":"PodGroup",
    "metadata":{"namespace":"ml","name":"g"},"spec":{"schedulingPolicy":{"basic":{}}}})"_json);
  s.Add(pods);
  s.Hold(pods);
  CHECK(s.Bindings() == 3);
}

TEST_CASE("A group that cannot be a whole gang holds nothing, and binds nothing alone") {
  struct Case {
    std::vector<TestPod> pods;
    std::string code, message;
  };
  const TestPod a("a");
  const std::vector<Case> cases = {
      {{a.Gang("g", 8)}, "too_few_members", "1 of 8 created"},
      {{a.Label("scheduling.x-k8s.io/pod-group", "g")},
       "unknown_minimum",
       R"(podgroups.scheduling.x-k8s.io "g" not found)"},
      {{a.Gang("g", 0)}, "invalid_group", R"(the minimum "0" is not a positive number)"},
      {{a.Owner("j").Annotation("muster.sched/min-count", "two")},
       "invalid_group",
       R"(the minimum "two" is not a positive number)"},
      {{a.Owner("j").Annotation("muster.sched/min-count", "")},
       "invalid_group",
       R"(the minimum " " is not a positive number)"},
      {{a.Gang("g", 1), TestPod("b").Gang("g", 2)},
       "invalid_group",
       "members disagree on the minimum: 1 and 2"},
      {{a.Annotation("muster.sched/min-count", "1")},
       "invalid_group",
       "muster.sched/min-count needs a group: add the label muster.sched/group"},
  };
  for (const Case& c : cases) {
    Gangs s;
    s.Add(c.pods);
    CHECK(s.Refusal(a) == c.code);
    s.Reserve(a);
    CHECK(s.Code("a") == c.code);
    CHECK(s.Group(a)["message"] == c.message);
    CHECK(s.Bindings() == 0);
  }
}

TEST_CASE("Succeeded members count for their own owner, so a Job's last wave starts") {
  for (const std::string owner : {"job", "earlier-job"}) {
    Gangs s;
    for (const TestPod& pod : GangOf("g", 2, 3))
      s.Add(pod.Owner(owner).On("n1").Phase("Succeeded"));
    const TestPod last = TestPod("last").Gang("g", 3).Owner("job");
    s.Add(last);
    s.Reserve(last);
    CHECK(s.Bindings() == (owner == "job" ? 1U : 0U));
  }
}

TEST_CASE("A deleted member that exits with 0 does not count as succeeded") {
  Gangs s;
  for (const TestPod& pod : GangOf("old", 2, 3))
    s.Add(pod.Gang("g", 3).Owner("job").On("n1").Terminating().Phase("Succeeded"));
  for (const TestPod& pod : GangOf("g", 3, 3)) s.Add(pod.Owner("job"));
  s.Reserve(TestPod("g-0"));
  CHECK(s.Bindings() == 0);
}

TEST_CASE("A node that has just gone is refused, but a gang may later choose a cordoned one") {
  Gangs s;
  const auto gang = GangOf("g", 2, 2);
  Json cordoned = TestNode("n2");
  cordoned["spec"]["unschedulable"] = true;
  s.Add(gang);
  s.Send(cordoned);
  s.Event("DELETED", TestNode("n1"));
  s.Reserve(gang[0], "n1");
  s.Reserve(gang[1], "n2");
  CHECK(s.Code("g-0") == "node_unavailable");
  CHECK(s.Code("g-1") == "node_unavailable");
  s.Tick(15 * kSecond);
  for (const TestPod& pod : gang) s.Reserve(pod, "n2");
  CHECK(s.Bindings() == 2);
}

TEST_CASE("A binding is not tried again once its node is gone") {
  Gangs s;
  s.Stuck(GangOf("g", 1, 1), 1);
  s.Answer(s.NextRequest(), 429);
  s.Event("DELETED", TestNode("n1"));
  CHECK(s.Code("g-0") == "node_unavailable");
  CHECK(s.RunFor(kMinute).empty());
}

TEST_CASE("A gang that never fits rests after it gives way, for as long as it held") {
  Gangs s;
  const auto stuck = s.Stuck(GangOf("stuck", 3, 3), 1);
  s.RunFor(kTimeout + 20 * kSecond);
  s.Reserve(stuck[0]);
  s.RunFor(100 * kSecond);
  s.Stuck(GangOf("passing", 2, 2), 2);
  s.RunFor(100 * kSecond);
  CHECK(s.Refusal(stuck[0]) == "backing_off");
  s.RunFor(1);
  CHECK(s.Refusal(stuck[0]).empty());
}

TEST_CASE("A pod that leaves shortens back-offs, but to no less than a turn for each stuck gang") {
  Gangs s;
  s.Send({{"op", "configure"}, {"config", {{"gangTimeoutMs", 10 * kSecond}}}});
  const std::vector gangs = {GangOf("a", 3, 3), GangOf("b", 3, 3)};
  for (int round = 0; round < 3; ++round) {
    s.RunFor(kMinute);
    for (const auto& gang : gangs) {
      s.Add(gang);
      s.Reserve(gang[0]);
    }
    s.RunFor(10 * kSecond);
  }
  CHECK(s.Group(gangs[0][0])["backoffUntil"] > s.now() + kMinute);
  s.Add(TestPod("other").On("n1"));
  s.Delete(TestPod("other"));
  CHECK(s.Group(gangs[0][0])["backoffUntil"] == s.now() + 20 * kSecond);
}

TEST_CASE("G4: a later attempt gets a deadline of its own") {
  Gangs s;
  const auto gang = GangOf("g", 4, 2);
  s.Add(gang);
  s.Hold({gang.data(), 2});
  s.RunFor(kTimeout - kSecond);
  s.Delete(gang[0]);
  s.Delete(gang[1]);
  s.Reserve(gang[2]);
  CHECK(s.Group(gang[2])["deadline"] == s.now() + kTimeout);
}

TEST_CASE("G5: a terminating member does not count") {
  Gangs s;
  const auto gang = GangOf("g", 3, 2);
  s.Add({gang[0].On("n1").Terminating(), gang[1], gang[2]});
  s.Reserve(gang[1]);
  CHECK(s.Bindings() == 0);
  CHECK(s.Result("g-1").empty());
}

TEST_CASE(
    "F8: one deadline releases all members together, and the gang backs off for longer each time") {
  Gangs s;
  const auto gang = GangOf("g", 10, 10);
  s.Add(gang);
  for (const Millis backoff : {15'400, 30'400}) {
    s.Reserve(gang[0]);
    s.RunFor(kTimeout - 1);
    s.Hold({&gang[1], 8});
    CHECK(s.Result("g-0").empty());
    s.RunFor(1);
    for (std::size_t i = 0; i < 9; ++i) CHECK(s.Code(gang[i].name()) == "gang_timeout");
    CHECK(s.Stats()["loadEntries"] == 0);
    s.RunFor(backoff - 1);
    CHECK(s.Refusal(gang[9]) == "backing_off");
    s.RunFor(1);
    CHECK(s.Refusal(gang[9]).empty());
  }
}

TEST_CASE("A new node cuts a long back-off short") {
  Gangs s;
  const auto gang = s.Stuck(GangOf("g", 2, 2), 1);
  s.RunFor(kTimeout + 20 * kSecond);
  s.Reserve(gang[0]);
  s.RunFor(kTimeout + 20 * kSecond);
  CHECK(s.Refusal(gang[0]) == "backing_off");
  s.Send(TestNode("new"));
  s.RunFor(0);
  CHECK(s.Refusal(gang[0]).empty());
}

TEST_CASE("F9: of two gangs of 10 on 16 slots, one gives way until the other is complete") {
  Gangs s;
  const auto older = s.Stuck(GangOf("older", 10, 10), 8);
  s.Tick(1);
  const auto newer = GangOf("newer", 10, 10);
  s.Add(newer);
  s.Reserve(newer[0]);
  CHECK(s.Code("newer-0") == "other_gang_first");
  CHECK(s.Refusal(newer[1]) == "other_gang_first");
  CHECK(s.Group(newer[0])["message"] == "waiting for the gang ml/older, which goes first");
  s.Hold({&older[8], 2});
  CHECK(s.Bindings() == 10);
  CHECK(s.Refusal(newer[1]).empty());
}

TEST_CASE("Priority, then age, picks the winner") {
  Gangs s;
  const auto old =
      Changed(GangOf("old", 2, 2), "/metadata/creationTimestamp", "2020-01-01T00:00:00Z");
  auto young =
      Changed(GangOf("young", 2, 2), "/metadata/creationTimestamp", "2021-01-01T00:00:00Z");
  std::string loser = "young-0";
  SECTION("age") {}
  SECTION("priority") {
    young = Changed(young, "/spec/priority", 10);
    loser = "old-0";
  }
  s.Stuck(young, 1);
  s.Tick(1);
  s.Stuck(old, 1);
  CHECK(s.Code(loser) == "other_gang_first");
  CHECK(s.Stats()["reservations"] == 1);
}

TEST_CASE("Gangs do not compete while all their members fit, whatever a held pod once showed") {
  Gangs s;
  for (const char* name : {"a", "b"}) {
    const auto gang = GangOf(name, 2, 2);
    s.Add({gang[0].Unschedulable(), gang[1]});
    s.Reserve(gang[0]);
  }
  CHECK(s.Stats()["reservations"] == 2);
}

TEST_CASE("A gang that never fits does not starve one of lower priority") {
  Gangs s;
  const auto huge = s.Stuck(Changed(GangOf("huge", 3, 3), "/spec/priority", 100), 1);
  const auto small = GangOf("small", 2, 2);
  s.Add(small);
  s.Reserve(small[0]);
  CHECK(s.Code("small-0") == "other_gang_first");
  s.RunFor(kTimeout + 20 * kSecond);
  s.Reserve(huge[0]);
  s.Hold(small);
  CHECK(s.Code("huge-0") == "other_gang_first");
  CHECK(s.Bindings() == 2);
}

TEST_CASE("F10: members are counted apart by stage, and gated ones do not count") {
  Gangs s;
  const auto gang = GangOf("g", 7, 5);
  s.Add({gang[0].With("/spec/schedulingGates/0/name", "queue"), gang[1], gang[2], gang[3].On("n1"),
         gang[4].On("n1").Terminating(), gang[5].Phase("Succeeded"), gang[6].Phase("Failed")});
  s.Do("assume", gang[2], "n1");
  CHECK(
      s.Group(gang[0])["counts"] ==
      R"({"gated":1,"pending":1,"assumed":1,"bound":1,"terminating":1,"succeeded":1,"failed":1})"_json);
  CHECK(s.Refusal(gang[1]) == "too_few_members");
  s.Update(gang[0]);
  CHECK(s.Refusal(gang[1]).empty());
}

TEST_CASE("F11: a changed minimum re-evaluates the held members") {
  Gangs s;
  const auto set_minimum = [&](int minimum) {
    s.Send({{"apiVersion", "scheduling.x-k8s.io/v1alpha1"},
            {"kind", "PodGroup"},
            {"metadata", {{"namespace", "ml"}, {"name", "g"}}},
            {"spec", {{"minMember", minimum}, {"scheduleTimeoutSeconds", 40}}}});
  };
  set_minimum(3);
  std::vector<TestPod> gang;
  for (const char* name : {"a", "b", "c"})
    gang.push_back(TestPod(name).Label("scheduling.x-k8s.io/pod-group", "g"));
  s.Stuck(gang, 2);
  CHECK(s.Group(gang[0])["deadline"] == kStart + 40 * kSecond);
  SECTION("down") {
    set_minimum(2);
    CHECK(s.Bindings() == 2);
  }
  SECTION("up") {
    set_minimum(4);
    CHECK(s.Code("a") == "too_few_members");
  }
}

TEST_CASE("F12: a replacement starts alone, and the group tells was complete from is complete") {
  Gangs s;
  const auto gang = GangOf("g", 4, 3);
  s.Add({gang[0].On("n1"), gang[1].On("n1"), gang[2].On("n1")});
  CHECK(s.Group(gang[0])["complete"] == true);
  s.Delete(gang[2]);
  const Json group = s.Group(gang[0]);
  CHECK(group["complete"] == false);
  CHECK(group["wasComplete"] == true);
  CHECK(group["reason"] == "Degraded");
  s.Add(gang[3]);
  s.Reserve(gang[3]);
  CHECK(s.Bindings() == 1);
}

TEST_CASE("A held pod is let go at once when it or its node goes") {
  Gangs s;
  const auto gang = GangOf("g", 4, 3);
  Json node = TestNode("n1");
  s.Send(node);
  s.Add(gang);
  s.Reserve(gang[0], "n1");
  s.Reserve(gang[1], "n2");
  SECTION("deleted") { s.Delete(gang[0]); }
  SECTION("terminating") { s.Update(gang[0].Terminating()); }
  SECTION("node deleted") { s.Event("DELETED", node); }
  SECTION("node cordoned") {
    node["spec"]["unschedulable"] = true;
    s.Send(node);
  }
  CHECK(s.Result("g-0") == "failed");
  CHECK(s.Result("g-1").empty());
}

TEST_CASE("A gang that can no longer complete is released, and backs off") {
  Gangs s;
  const auto gang = s.Stuck(GangOf("g", 3, 3), 2);
  s.Delete(gang[2]);
  CHECK(s.Code("g-0") == "too_few_members");
  CHECK(s.Code("g-1") == "too_few_members");
  s.Add(gang[2]);
  CHECK(s.Refusal(gang[0]) == "backing_off");
}

TEST_CASE("A reservation succeeds for a bound pod, and only for one") {
  Gangs s;
  const TestPod a("a");
  s.Add(a);
  s.Reserve(a);
  s.Answer(s.NextRequest(), 409);
  SECTION("bound elsewhere") {
    s.Answer(s.NextRequest(), 200, a.On("n2").json);
    CHECK(s.Result("a") == "success");
    s.Reserve(a);
    CHECK(s.Result("a") == "success");
  }
  SECTION("not bound") {
    s.Answer(s.NextRequest(), 200, a.json);
    CHECK(s.Result("a") == "failed");
    CHECK(s.Stats()["loadEntries"] == 0);
  }
}

TEST_CASE("A reservation waits for its pod, but not for ever") {
  Gangs s;
  s.Reserve(TestPod("late"));
  s.Reserve(TestPod("never"));
  CHECK(s.RunFor(5 * kSecond).empty());
  s.Add(TestPod("late"));
  CHECK(s.Bindings() == 1);
  s.RunFor(10 * kSecond);
  CHECK(s.Code("never") == "pod_unknown");
}

TEST_CASE("No gang is released before its sources are listed") {
  Gangs s;
  s.Send({{"op", "configure"}, {"config", R"({"sources":["nodes"]})"_json}});
  s.Stuck(GangOf("g", 2, 2), 2);
  CHECK(s.Bindings() == 0);
  s.SendAll({{{"op", "source"}, {"resource", "nodes"}, {"phase", "list"}},
             R"({"kind":"NodeList","items":[]})"_json});
  CHECK(s.Bindings() == 2);
}

TEST_CASE("A hang-up gives the reservation up and is diagnosed, but cannot split a released gang") {
  Gangs s;
  const auto gang = GangOf("g", 2, 2);
  const Json hang_up = {{"op", "unreserve"}, {"pod", gang[0].Ref()}, {"hungUp", true}};
  s.Add(gang);
  s.Reserve(gang[0]);
  s.Tick(5 * kSecond);
  s.Send(hang_up);
  CHECK(s.Result("g-0") == "cancelled");
  CHECK(s.Group(gang[0])["message"] ==
        "0 of 2 placed; the scheduler hung up after 5s: set the bind extender's httpTimeout above "
        "the gang timeout");
  s.Hold(gang);
  s.Send(hang_up);
  CHECK(s.Bindings() == 2);
}

TEST_CASE("When one binding fails, the group is partial and the rest is retried") {
  Gangs s;
  const auto gang = s.Stuck(GangOf("g", 2, 2), 2);
  const Lines bindings = s.Tick();
  s.Answer(bindings.at(0), 201);
  s.Update(gang[0].On("n1"));
  SECTION("by Muster, well past the usual four tries") {
    s.Answer(bindings.at(1), "not_sent");
    for (int tries = 0; tries < 8; ++tries) s.Answer(s.NextRequest(11 * kSecond), "not_sent");
    s.Tick(0);
  }
  SECTION("by the scheduler, after a refusal") {
    s.Answer(bindings.at(1), 403);
    CHECK(s.Code("g-1") == "rejected");
    s.Reserve(gang[1], "n2");
  }
  CHECK(s.Group(gang[0])["reason"] == "Partial");
  s.RunFor(11 * kSecond);
  CHECK(s.Result("g-1") == "success");
}

}  // namespace
}  // namespace muster::test
