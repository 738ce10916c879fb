#include "support/session.h"

namespace muster::test {
namespace {

const TestPod kPatched("a");
const Json kRefused = ConditionOf("PodScheduled", "False", "Unschedulable", "a");

Json With(Json object, const std::string& key, const Json& value) {
  object[key] = value;
  return object;
}

Json StatusSent(const TestPod& pod, const Json& fields) {
  Session s;
  s.Add(pod);
  s.Patch("patch", pod, fields);
  return s.NextRequest()["body"]["status"];
}

Json Wanting(const Json& condition) { return {{"conditions", Json::array({condition})}}; }

TEST_CASE("The patch names only what differs, as upstream's does") {
  const Json first = With(kRefused, "observedGeneration", 1);
  const TestPod marked =
      kPatched.Condition(With(first, "lastTransitionTime", "2020-01-01T00:00:00Z"));
  const std::string order = R"("$setElementOrder/conditions":[{"type":"PodScheduled"}])";

  CHECK(
      StatusSent(kPatched, With(Wanting(first), "nominatedNodeName", "n1")).dump() ==
      R"({"conditions":[{"lastProbeTime":null,"lastTransitionTime":"2023-11-14T22:13:20Z","message":"a",)"
      R"("observedGeneration":1,"reason":"Unschedulable","status":"False","type":"PodScheduled"}],"nominatedNodeName":"n1"})");
  CHECK(StatusSent(marked, Wanting(With(first, "message", "b"))).dump() ==
        "{" + order + R"(,"conditions":[{"message":"b","type":"PodScheduled"}]})");
  CHECK(StatusSent(marked, Wanting(ConditionOf("PodScheduled", "True"))).dump() ==
        "{" + order +
            R"(,"conditions":[{"lastTransitionTime":"2023-11-14T22:13:20Z","message":null,)"
            R"("observedGeneration":null,"reason":null,"status":"True","type":"PodScheduled"}]})");
  CHECK(StatusSent(kPatched.Nominated("n1"), {{"nominatedNodeName", ""}}).dump() ==
        R"({"nominatedNodeName":null})");
}

TEST_CASE("A patch for an unseen pod is sent whole, and clears what it leaves out") {
  Session s;
  s.Patch("patch", kPatched, With(Wanting(ConditionOf("Mine", "True")), "nominatedNodeName", ""));
  CHECK(s.NextRequest()["body"]["status"] ==
        R"({"nominatedNodeName":null,"conditions":[{"type":"Mine",
    "status":"True","lastProbeTime":null,"lastTransitionTime":"2023-11-14T22:13:20Z","message":null,
    "observedGeneration":null,"reason":null}]})"_json);
}

TEST_CASE("P1: conditions of different types all survive a merge") {
  Session s;
  s.Add(kPatched.Condition(ConditionOf("Y", "True")));
  s.SetCondition("x", kPatched, ConditionOf("X", "True"));
  s.SetCondition("y", kPatched, ConditionOf("Y", "True"));
  const Json conditions = s.NextRequest()["body"]["status"]["conditions"];
  REQUIRE(conditions.size() == 1);
  CHECK(conditions[0]["type"] == "X");
}

TEST_CASE("P2: a clear that waits behind its nomination is sent, even after a stale event") {
  Session s;
  s.Add(kPatched);
  s.Nominate("set", kPatched, "n1");
  const Json running = s.NextRequest();
  s.Nominate("clear", kPatched, "");
  s.Update(kPatched);
  s.Answer(running, 200);
  s.Update(kPatched);
  CHECK(s.NextRequest()["body"]["status"].dump() == R"({"nominatedNodeName":null})");
}

TEST_CASE("P3: our own write counts until the watch shows it or something newer") {
  Session s;
  s.Add(kPatched.Version(1));
  s.Nominate("set", kPatched, "n1");
  s.Answer(s.NextRequest(), 200, kPatched.Nominated("n1").Version(5).json);
  s.Update(kPatched.Version(4));
  s.Tick(10 * kMinute);

  SECTION("so a repeat is skipped and a clear is sent") {
    s.Nominate("repeat", kPatched, "n1");
    CHECK(s.Result("repeat") == "skipped");
    s.Nominate("clear", kPatched, "");
    CHECK(s.NextRequest()["body"]["status"].dump() == R"({"nominatedNodeName":null})");
  }
  SECTION("but not once someone else has undone it") {
    s.Update(kPatched.Version(6));
    s.Nominate("repeat", kPatched, "n1");
    CHECK(s.NextRequest()["body"]["status"]["nominatedNodeName"] == "n1");
  }
}

TEST_CASE("After a write that may have been stored, nothing is skipped as a no-op") {
  Session s;
  s.Add(kPatched);
  s.Nominate("set", kPatched, "n1");
  for (int tries = 0; tries < 4; ++tries) s.Answer(s.NextRequest(kSecond), "unknown");
  CHECK(s.Code("set") == "outcome_unknown");
  s.Nominate("clear", kPatched, "");
  CHECK(s.NextRequest()["body"]["status"].dump() == R"({"nominatedNodeName":null})");
}

TEST_CASE("A patch whose answer was lost succeeds when the watch shows it") {
  Session s;
  s.Add(kPatched);
  s.Nominate("set", kPatched, "n1");
  s.Answer(s.NextRequest(), "unknown");
  s.Update(kPatched.Nominated("n1"));
  CHECK(s.Result("set") == "success");
}

TEST_CASE("P4: a parked patch does not send the running one's condition again") {
  Session s;
  s.Add(kPatched);
  s.SetCondition("running", kPatched, kRefused);
  const Json running = s.NextRequest();
  s.Nominate("parked", kPatched, "n1");
  s.Answer(running, 200);
  CHECK(s.NextRequest(5 * kSecond)["body"]["status"].dump() == R"({"nominatedNodeName":"n1"})");
}

TEST_CASE("P5: a pod's calls are cancelled when it is deleted or made again") {
  Session s;
  s.Add({kPatched, TestPod("b")});
  s.SetCondition("replaced", kPatched, kRefused);
  s.Bind("deleted", TestPod("b"), "n1");
  s.Update(kPatched.Uid("second"));
  s.Delete(TestPod("b"));
  CHECK(s.Code("replaced") == "pod_deleted");
  CHECK(s.Result("deleted") == "cancelled");
  CHECK(s.Tick().empty());
}

TEST_CASE("P6: a failure to schedule is dropped when the pod is seen bound") {
  Session s;
  s.Add(kPatched);
  s.SetCondition("patch", kPatched, kRefused);
  s.Update(kPatched.On("n1").Condition(ConditionOf("PodScheduled", "True")));
  CHECK(s.Result("patch") == "skipped");
  CHECK(s.Tick().empty());
}

TEST_CASE("P7: a higher observedGeneration is a change") {
  const TestPod pod = kPatched.Condition(With(kRefused, "observedGeneration", 1));
  CHECK(StatusSent(pod, Wanting(With(kRefused, "observedGeneration", 2)))["conditions"].dump() ==
        R"([{"observedGeneration":2,"type":"PodScheduled"}])");
}

TEST_CASE("P8: a call that is cut off at shutdown is not a success") {
  Session s;
  s.Nominate("patch", kPatched, "n1");
  const Json running = s.NextRequest();
  s.Send({{"op", "close"}});
  s.Answer(running, "unknown");
  CHECK(s.Result("patch") == "failed");
  CHECK(s.Code("patch") == "outcome_unknown");
}

TEST_CASE(
    "F3: a late failure patch is dropped for a pod that we bound, before the watch shows it") {
  Session s;
  s.Add(kPatched);
  s.SetCondition("retrying", kPatched, kRefused);
  const Json running = s.NextRequest();
  s.Bind("bind", kPatched, "n1");
  CHECK(s.Tick().empty());
  s.Answer(running, 503);
  s.Answer(s.NextRequest(), 201);
  s.Patch("late", kPatched, With(Wanting(kRefused), "nominatedNodeName", "n2"));
  CHECK(s.Result("retrying") == "overwritten");
  CHECK(s.Code("late") == "pod_bound");
  CHECK(s.RunFor(kMinute).empty());
}

TEST_CASE("F5: leave, set and clear stay distinct through every merge") {
  const Json leave = Wanting(ConditionOf("Mine", "True"));
  const std::vector<Json> intents = {leave, With(leave, "nominatedNodeName", "new"),
                                     With(leave, "nominatedNodeName", "")};
  const std::vector<Json> sent = {"untouched", "new", nullptr};
  for (std::size_t older = 0; older < 3; ++older) {
    for (std::size_t newer = 0; newer < 3; ++newer) {
      CAPTURE(older, newer);
      Session s;
      s.Add(kPatched.Nominated("old"));
      s.Patch("older", kPatched, intents[older]);
      s.Patch("newer", kPatched, intents[newer]);
      CHECK(s.NextRequest()["body"]["status"].value("nominatedNodeName", sent[0]) ==
            sent[newer != 0 ? newer : older]);
    }
  }
}

TEST_CASE("F6: every write carries the pod's UID") {
  Session s;
  s.Nominate("patch", kPatched, "n1");
  s.Bind("bind", TestPod("b"), "n1");
  const Lines requests = s.Tick();
  CHECK(requests.at(0)["body"]["metadata"]["uid"] == "uid-b");
  CHECK(requests.at(1)["body"]["metadata"]["uid"] == "uid-a");
  s.Answer(requests[1], 422);
  CHECK(s.Code("patch") == "rejected");
}

TEST_CASE("F7: the patch is a strategic merge that writes only our own conditions") {
  Session s;
  s.Add(kPatched.Condition(ConditionOf("Ready", "True")));
  s.SetCondition("patch", kPatched, ConditionOf("Mine", "True"));
  const Json request = s.NextRequest();
  CHECK(request["contentType"] == "application/strategic-merge-patch+json");
  CHECK(request["body"]["status"]["$setElementOrder/conditions"] ==
        R"([{"type":"Ready"},{"type":"Mine"}])"_json);
  CHECK(request["body"]["status"]["conditions"].size() == 1);
}

TEST_CASE("A query shows the status with pending writes applied") {
  Session s;
  s.Add(kPatched);
  s.SetCondition("running", kPatched, kRefused);
  s.NextRequest();
  s.Nominate("parked", kPatched, "n1");
  const Json status = s.Ask({{"op", "query"}, {"what", "pod"}, {"pod", kPatched.Ref()}})["status"];
  CHECK(status["conditions"][0]["reason"] == "Unschedulable");
  CHECK(status["nominatedNodeName"] == "n1");
}

}  // namespace
}  // namespace muster::test
