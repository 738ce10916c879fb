#include <catch2/generators/catch_generators.hpp>

#include "base/text.h"
#include "support/session.h"

namespace muster::test {
namespace {

const TestPod kA("a");
const Json kUnschedulable = ConditionOf("PodScheduled", "False", "Unschedulable");

bool IsBinding(const Json& request) { return request["method"] == "POST"; }

void QueuePatches(Session& s, int count) {
  s.SkipSchemas();
  std::string text;
  for (int i = 0; i < count; ++i) {
    text += Concat(R"({"op":"enqueue","id":"p)", i,
                   R"(","call":{"type":"pod_status_patch","nominatedNodeName":"n1",)",
                   R"("pod":{"namespace":"ml","name":"p)", i, R"(","uid":"uid-p)", i, R"("}}})");
  }
  REQUIRE(s.SendText(text).empty());
}

TEST_CASE("Requests leave only on a tick, and a merged call keeps its place") {
  Session s;
  s.Add({kA, TestPod("b")});
  s.Nominate("first", kA, "n1");
  s.Nominate("other", TestPod("b"), "n1");
  s.Nominate("second", kA, "n2");
  CHECK(s.Finished("first") ==
        R"({"out":"finished","id":"first","result":"overwritten","by":"second"})"_json);
  CHECK(s.wake() == s.now());
  const Lines requests = s.Tick();
  REQUIRE(requests.size() == 2);
  CHECK(requests[0]["path"] == "/api/v1/namespaces/ml/pods/a/status");
  CHECK(requests[0]["body"]["status"]["nominatedNodeName"] == "n2");
}

TEST_CASE("A call that undoes a waiting one leaves nothing to send") {
  Session s;
  s.Add(kA);
  s.Nominate("set", kA, "n1");
  s.Nominate("clear", kA, "");
  CHECK(s.Result("set") == "overwritten");
  CHECK(s.Result("clear") == "skipped");
  CHECK(s.wake() == kNever);
}

TEST_CASE("A binding goes first, and its success ends the patch as upstream would") {
  Session s;
  s.Add({kA, TestPod("b")});
  s.SetCondition("before", kA, kUnschedulable);
  s.Bind("bind-a", kA, "n1");
  s.Bind("bind-b", TestPod("b"), "n1");
  s.Nominate("after", TestPod("b"), "n2");
  const Lines requests = s.Tick();
  REQUIRE(requests.size() == 2);
  CHECK(
      requests[0]["body"] ==
      R"({"apiVersion":"v1","kind":"Binding","metadata":{"name":"a","namespace":"ml","uid":"uid-a"},"target":{"kind":"Node","name":"n1"}})"_json);
  s.Update(kA.On("n1"));  // The watch may be faster than the answer.
  for (const Json& request : requests) s.Answer(request, 201);
  CHECK(s.Result("before") == "overwritten");
  CHECK(s.Finished("before")["by"] == "bind-a");
  CHECK(s.Result("after") == "skipped");
  CHECK(s.Tick().empty());
}

TEST_CASE("A binding spares the rest of the patch") {
  Session s;
  s.Add(kA);
  s.Patch(
      "patch", kA,
      {{"conditions", {kUnschedulable, ConditionOf("Mine", "True")}}, {"nominatedNodeName", "n2"}});
  s.Bind("bind", kA, "n1");
  s.Answer(s.NextRequest(), 201);
  const Json status = s.NextRequest()["body"]["status"];
  REQUIRE(status["conditions"].size() == 1);
  CHECK(status["conditions"][0]["type"] == "Mine");
  CHECK_FALSE(status.contains("nominatedNodeName"));
}

TEST_CASE("Q1: a running call keeps its own result when a newer one arrives") {
  Session s;
  s.Add(kA);
  s.Bind("first", kA, "n1");
  const Json running = s.NextRequest();
  s.Bind("second", kA, "n2");
  s.Answer(running, 403, {{"message", "denied by policy"}});
  CHECK(
      s.Finished("first") ==
      R"({"out":"finished","id":"first","result":"failed","code":"rejected","status":403,"message":"denied by policy"})"_json);
  s.Answer(s.NextRequest(), 403);
  CHECK(s.Result("second") == "failed");
}

TEST_CASE("Q2: a parked patch gets a result when a binding arrives") {
  Session s;
  s.Add(kA);
  s.Nominate("running", kA, "n1");
  const Json running = s.NextRequest();
  s.Nominate("parked", kA, "n2");
  s.Bind("bind", kA, "n3");
  s.Answer(running, 200);
  s.Answer(s.NextRequest(), 201);
  CHECK(s.Result("running") == "success");
  CHECK(s.Result("bind") == "success");
  CHECK(s.Result("parked") == "overwritten");
}

TEST_CASE("Q3: close cancels what waits, refuses what comes, and sends nothing more") {
  Session s;
  s.Nominate("running", kA, "n1");
  const Json running = s.NextRequest();
  s.Nominate("waiting", TestPod("b"), "n1");
  s.Send({{"op", "close"}});
  CHECK(s.Result("waiting") == "cancelled");
  CHECK(s.Refused({{"op", "enqueue"},
                   {"id", "late"},
                   {"call", {{"type", "pod_status_patch"}, {"pod", kA.Ref()}}}})["code"] ==
        "closed");
  s.Answer(running, 200);
  CHECK(s.Result("running") == "success");
  CHECK(s.RunFor(kMinute).empty());
}

TEST_CASE("Q4: calls leave the middle of the queue when events make them no-ops") {
  Session s;
  QueuePatches(s, 500);
  for (int i = 498; i > 0; --i) s.Add(TestPod(Concat("p", i)).Nominated("n1"));
  CHECK(s.Stats()["results"]["skipped"] == 498);
  const Lines requests = s.Tick();
  REQUIRE(requests.size() == 2);
  CHECK(requests[0]["body"]["metadata"]["uid"] == "uid-p0");
  CHECK(requests[1]["body"]["metadata"]["uid"] == "uid-p499");
}

TEST_CASE("Q5: a patch survives a binding that fails, whichever came first") {
  for (const bool patch_first : {true, false}) {
    Session s;
    s.Add(kA);
    if (patch_first) s.SetCondition("patch", kA, kUnschedulable);
    s.Bind("bind", kA, "n1");
    const Json binding = s.NextRequest();
    if (!patch_first) s.SetCondition("patch", kA, kUnschedulable);
    s.Answer(binding, 403);
    CHECK(s.NextRequest()["body"]["status"]["conditions"][0]["reason"] == "Unschedulable");
  }
}

TEST_CASE("Q6: bindings go before the patches of other pods, without starving them") {
  Session s({{"maxInFlight", 100}});
  QueuePatches(s, 50);
  for (int i = 0; i < 50; ++i) s.Bind(Concat("b", i), TestPod(Concat("b", i)), "n1");
  std::string order;
  for (const Json& request : s.Tick()) order += IsBinding(request) ? 'B' : 'p';
  CHECK(order.substr(0, 21) == "BBBBBBBBBpBBBBBBBBBpB");
}

TEST_CASE("F1: behind 10,000 patches at 50 a second, a binding takes the next token") {
  Session s({{"qps", 50}, {"burst", 1}});
  QueuePatches(s, 10'000);
  CHECK(s.RunFor(kSecond).size() == 51);
  s.Bind("bind", kA, "n1");
  CHECK(s.wake() == s.now() + 20);
  const Lines next = s.RunFor(40);
  REQUIRE(next.size() == 2);
  CHECK(IsBinding(next[0]));
  CHECK_FALSE(IsBinding(next[1]));
}

TEST_CASE("F2: one write a pod, a cap on concurrency, and a full queue that the caller sees") {
  Session s({{"maxInFlight", 2}, {"limits", {{"pendingCalls", 3}}}});
  QueuePatches(s, 3);
  const Json more = {{"op", "enqueue"},
                     {"id", "more"},
                     {"call", {{"type", "pod_binding"}, {"pod", kA.Ref()}, {"node", "n1"}}}};
  const Json error = s.Refused(more);
  CHECK(error["code"] == "limit_exceeded");
  CHECK(error["id"] == "more");
  s.Nominate("merges", TestPod("p2"), "n2");

  const Lines first = s.Tick();
  REQUIRE(first.size() == 2);
  s.Nominate("parked", TestPod("p0"), "n2");
  CHECK(s.Tick().empty());
  s.Answer(first[1], 200);
  s.Answer(s.NextRequest(), 200);
  CHECK(s.Tick().empty());
  s.Answer(first[0], 200);
  CHECK(s.NextRequest()["body"]["metadata"]["uid"] == "uid-p0");
}

TEST_CASE("F4: a binding with an unknown outcome is settled by looking at the pod") {
  Session s;
  s.Add(kA);
  s.Bind("bind", kA, "n1");
  const Json binding = s.NextRequest();
  const bool timed_out = GENERATE(true, false);
  if (!timed_out) s.Answer(binding, 504);
  const Json read = s.NextRequest(timed_out ? 30 * kSecond : 0);
  CHECK(read["method"] == "GET");
  CHECK(read["path"] == "/api/v1/namespaces/ml/pods/a");

  SECTION("it was stored") {
    s.Answer(read, 200, kA.On("n1").json);
    CHECK(s.Result("bind") == "success");
  }
  SECTION("it was not, so it is sent again") {
    s.Answer(read, 200, kA.json);
    CHECK(s.NextRequest(20)["body"] == binding["body"]);
  }
  SECTION("someone else bound the pod") {
    s.Answer(read, 200, kA.On("n2").json);
    CHECK(s.Code("bind") == "already_bound");
  }
  SECTION("the name is another pod's by now") {
    s.Answer(read, 200, kA.Uid("second").On("n1").json);
    CHECK(s.Code("bind") == "not_found");
  }
  SECTION("the read fails, and the watch tells") {
    s.Answer(read, "not_sent");
    s.Update(kA.On("n1"));
    CHECK(s.Result("bind") == "success");
  }
}

TEST_CASE("A conflict on a binding stands if the pod is not bound") {
  Session s;
  s.Bind("bind", kA, "n1");
  s.Answer(s.NextRequest(), 409, {{"message", "pod a has non-empty .spec.schedulingGates"}});
  s.Answer(s.NextRequest(), 200, kA.json);
  CHECK(s.Code("bind") == "conflict");
  CHECK(s.Finished("bind")["message"] == "pod a has non-empty .spec.schedulingGates");
}

TEST_CASE("A patch is tried four times with the same body, after 10, 50 and 250 ms") {
  Session s({{"seed", 7}});
  s.Add(kA);
  s.SetCondition("patch", kA, kUnschedulable);
  const Json first = s.NextRequest(990);
  s.Answer(first, "not_sent");
  for (const auto& [pause, status] :
       {std::pair(10, 500), std::pair(50, 409), std::pair(250, 503)}) {
    const Millis waited = s.wake() - s.now();
    CHECK(waited >= pause);
    CHECK(waited <= pause + pause / 10);
    const Json again = s.NextRequest(waited);
    CHECK(again["body"] == first["body"]);
    s.Answer(again, status);
  }
  CHECK(s.Result("patch") == "failed");
  CHECK(s.Finished("patch")["status"] == 503);
}

TEST_CASE("F20: a write waits out Retry-After, up to ten times") {
  Session s;
  s.Nominate("patch", kA, "n1");
  for (int tries = 0; tries < 11; ++tries) {
    CHECK(s.Result("patch").empty());
    s.Send({{"op", "response"},
            {"request", s.NextRequest(1)["request"]},
            {"status", 429},
            {"retryAfterMs", 3000}});
    CHECK(s.Tick(2999).empty());
  }
  CHECK(s.Code("patch") == "retries_exhausted");
}

TEST_CASE("A live id cannot be used again, but a finished one can") {
  Session s;
  s.Nominate("x", kA, "n1");
  const Json query = {{"op", "query"}, {"id", "x"}, {"what", "stats"}};
  CHECK(s.Refused(query)["code"] == "duplicate_id");
  s.Answer(s.NextRequest(), 200);
  CHECK(s.Send(query).at(0)["out"] == "reply");
}

TEST_CASE("An answer after the time-out is ignored, and one for no request is an error") {
  Session s;
  s.Nominate("patch", kA, "n1");
  const Json request = s.NextRequest();
  s.Tick(30 * kSecond);
  s.Answer(request, 200);
  CHECK(s.Result("patch").empty());
  CHECK(s.Refused({{"op", "response"}, {"request", 9}, {"status", 200}})["code"] == "not_found");
}

}  // namespace
}  // namespace muster::test
