#include <bit>
#include <cmath>

#include "base/text.h"
#include "base/time.h"
#include "support/json.h"
#include "support/objects.h"
#include "support/state.h"

namespace muster::test {
namespace {

// A gang that holds a member on n1, and a call that waits for its turn.
Json BusyState(Instance& instance) {
  instance.Call(R"(
{"op":"configure","config":{"reconcile":"report"}}
{"kind":"Node","metadata":{"name":"n1"}}
{"kind":"Pod","metadata":{"namespace":"ml","name":"a","uid":"a","labels":{"muster.sched/group":"g"},"annotations":{"muster.sched/min-count":"2"}}}
{"kind":"Pod","metadata":{"namespace":"ml","name":"b","uid":"b","labels":{"muster.sched/group":"g"}}}
{"op":"reserve","id":"r","pod":{"namespace":"ml","name":"a","uid":"a"},"node":"n1"}
{"op":"enqueue","id":"c","call":{"type":"pod_status_patch","pod":{"namespace":"ml","name":"b","uid":"b"},"nominatedNodeName":"n1"}})");
  return Json::parse(StateOf(instance));
}

struct Forgery {
  std::string pointer;
  Json value;
  std::string cause;
};

void CheckRefused(const std::vector<Forgery>& forgeries) {
  Instance instance;
  const Json state = BusyState(instance);
  for (const auto& [pointer, value, cause] : forgeries) {
    Json forged = state;
    forged[Json::json_pointer(pointer)] = value;
    const std::string output(instance.Call(RestoreMessage(forged.dump())));
    CAPTURE(pointer, value, output);
    CHECK(output.contains(R"("field":"state.data")"));
    CHECK(output.contains(cause));
    REQUIRE(Json::parse(StateOf(instance)) == state);
  }
}

TEST_CASE("A snapshot with a number that the module cannot have written is refused") {
  CheckRefused({
      {"/now", -1, "now: is out of range"},
      {"/now", kNever, "now: is out of range"},
      {"/now", kLatestTime + 1, "past the year 9999"},
      {"/config/qps", 0, "qps is too low"},
      {"/config/qps", std::bit_cast<std::int64_t>(std::nan("")), "qps: is out of range"},
      {"/config/burst", std::int64_t{1} << 32, "burst: must be an integer from"},
      {"/config/gangTimeout", kLatestTime, "timeout is too long"},
      {"/config/scoring/target", 0, "not from 1 to 100"},
      {"/gangs/gangs/0/value/expiries", INT32_MAX, "expiries: is out of range"},
      {"/pods/0/demand/requests/cpu", INT64_MIN, "is negative"},
  });
}

TEST_CASE("A snapshot whose parts contradict one another is refused") {
  const Json stranger = {{"namespace", "ml"}, {"name", "other"}, {"source", "muster"}};
  CheckRefused({
      {"/gangs/gangs/0/key", stranger, "has no members"},
      {"/reports/0/key", stranger, "has a report but no members"},
      {"/pods/1/uid", "a", "is invalid or repeated"},
      {"/load/0/value/placedAt/0/key", "gone", "is not on the node"},
      {"/calls/pods/0/nextPatch", nullptr, "has nothing to send"},
  });
}

TEST_CASE("A snapshot cannot bring a name into a request's path that no message could") {
  CheckRefused({
      {"/pods/0/name", "../../secrets", "is invalid or repeated"},
      {"/calls/pods/0/pod/namespace", "ml?x", "are invalid"},
      {"/bindCalls/calls/0/pod/name", "a/eviction", "not for a valid pod"},
      {"/nodes/0/name", "..", "is invalid or repeated"},
  });
}

TEST_CASE("What a snapshot leaves out has its default, and a stored 0 stays 0") {
  Instance instance;
  const std::string fresh = StateOf(instance);
  instance.Call(R"({"op":"configure","config":{"schedulerNames":[],"burst":7,
    "scoring":{"safeVarianceMargin":0}}})");
  const std::string changed = StateOf(instance);
  instance.Call(RestoreMessage("{}"));
  CHECK(StateOf(instance) == fresh);
  instance.Call(RestoreMessage(changed));
  CHECK(StateOf(instance) == changed);
}

TEST_CASE("A node of version 1, whose devices have no names, rules out no pod that it may hold") {
  Instance instance;
  instance.Call(RestoreMessage(R"({"engine":{"config":{"qps":4636737291354636288,
    "scoring":{"target":40}},"load":{"entries":[{"key":"n1","value":{"node":{"name":"n1",
    "allocatable":{"cpu":4000,"extended":8},"taints":1}}}]}}})",
                               1));
  Json state = Json::parse(StateOf(instance));
  CHECK(state["nodes"][0]["taints"].size() == 1);
  state["config"].erase("limits");
  instance.Call(RestoreMessage(state.dump()));
  for (const int gpus : {8, 9}) {
    const TestPod pod = TestPod(Concat("p", gpus)).Requests("nvidia.com/gpu", Concat(gpus));
    const Json ask = {
        {"op", "query"}, {"id", "q"}, {"what", "fit"}, {"name", "n1"}, {"pod", pod.json}};
    CHECK(ParseLines(instance.Call(ask.dump())).at(0)["value"]["fits"] == (gpus == 8));
  }
}

TEST_CASE("A snapshot with the largest values that messages can set is restored") {
  Instance instance;
  const std::string_view output = instance.Call(R"(
{"op":"clock","now":253402300799999}
{"op":"configure","config":{"seed":9223372036854775807,"qps":1e9,"burst":2147483647,"gangTimeoutMs":86400000,"limits":{"pods":2147483647},"scoring":{"defaultRequests":{"cpu":"9e99"},"maxSampleAgeMs":253402300799999}}}
{"op":"source","resource":"pods","phase":"watch","status":429,"retryAfterMs":86400000}
{"kind":"Node","metadata":{"name":"n1"},"status":{"capacity":{"cpu":"9e99","memory":"9e99"}}}
{"kind":"Pod","metadata":{"namespace":"ml","name":"a","uid":"a"},"spec":{"nodeName":"n1","priority":-2147483648,"containers":[{"resources":{"requests":{"cpu":"9e99"}}}]},"status":{"conditions":[{"observedGeneration":9223372036854775807}]}})");
  REQUIRE_FALSE(output.contains(R"("out":"error")"));
  Instance copy;
  copy.Call(RestoreMessage(StateOf(instance)));
  CHECK(StateOf(copy) == StateOf(instance));
}

}  // namespace
}  // namespace muster::test
