#include <bit>
#include <cmath>

#include "base/time.h"
#include "support/json.h"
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
      {"/engine/now", -1, "engine.now: is out of range"},
      {"/engine/now", kNever, "engine.now: is out of range"},
      {"/engine/now", kLatestTime + 1, "past the year 9999"},
      {"/engine/config/qps", 0, "qps is too low"},
      {"/engine/config/qps", std::bit_cast<std::int64_t>(std::nan("")), "qps: is out of range"},
      {"/engine/config/burst", std::int64_t{1} << 32, "burst: must be an integer from"},
      {"/engine/config/gangTimeout", kLatestTime, "timeout is too long"},
      {"/engine/config/scoring/target", 0, "not from 1 to 100"},
      {"/engine/gangs/gangs/0/value/expiries", INT32_MAX, "expiries: is out of range"},
      {"/pods/0/demand/requests/cpu", INT64_MIN, "cpu: is out of range"},
  });
}

TEST_CASE("A snapshot whose parts contradict one another is refused") {
  const Json stranger = {{"namespace", "ml"}, {"name", "other"}, {"source", "muster"}};
  const Json timer = Json::array({{{"key", stranger}, {"value", 1}}});
  CheckRefused({
      {"/engine/gangs/gangs/0/key", stranger, "has no members"},
      {"/engine/gangs/attempting", nullptr, "has a deadline but no attempt"},
      {"/engine/gangs/attempting/-", stranger, "has an attempt but no deadline"},
      {"/engine/gangs/wakes", timer, "is to be woken"},
      {"/engine/reports/0/key", stranger, "has a report but no members"},
      {"/engine/reportsDue", timer, "has a report due but no members"},
      {"/engine/reservations/0/key", "b", "with that UID"},
      {"/engine/load/entries/0/value/recent/0/key", "gone", "is not on the node"},
      {"/engine/load/entries/0/value/pods", 7, "are miscounted"},
      {"/engine/calls/timers", R"([{"key":"a","value":1}])"_json, "has a timer but no calls"},
      {"/engine/calls/pending/pod_binding", 1, "are miscounted"},
      {"/podCalls/0/nextPatch", nullptr, "has nothing to send"},
  });
}

TEST_CASE("A snapshot cannot bring a name into a request's path that no message could") {
  CheckRefused({
      {"/pods/0/name", "../../secrets", "pods[0]: is not a valid pod"},
      {"/podCalls/0/pod/namespace", "ml?x", "podCalls[0].pod: is not a valid pod"},
      {"/engine/reservations/0/value/pod/name", "a/eviction", "not for a valid pod"},
      {"/engine/load/entries/0/key", "..", "has an invalid name"},
  });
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
