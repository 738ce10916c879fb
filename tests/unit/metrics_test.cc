#include <catch2/matchers/catch_matchers_string.hpp>

#include "serve/exposition.h"
#include "support/session.h"

namespace muster::test {
namespace {

void CheckShows(Session& session, const std::vector<std::string>& lines) {
  const std::string text = shim::Exposition(
      {session.Stats().dump(), session.Ask({{"op", "query"}, {"what", "metrics"}}).dump()});
  for (const std::string& line : lines)
    CHECK_THAT(text, Catch::Matchers::ContainsSubstring("\n" + line + "\n"));
}

TEST_CASE("An execution lasts from a call's first request to its end, and a merged call is none") {
  Session session;
  const TestPod pod("p");
  session.Add(pod);
  session.Nominate("first", pod, "n1");
  session.Nominate("second", pod, "n2");
  session.Answer(session.NextRequest(kSecond), 500);
  session.Answer(session.NextRequest(16), 200);
  session.Bind("binding", pod, "n2");
  const Json request = session.NextRequest();
  session.Tick(20 * kSecond);
  session.Answer(request, 403);

  const std::string name = "scheduler_async_api_call_execution_";
  const std::string patch = R"({call_type="pod_status_patch",result="success")";
  const std::string binding = R"({call_type="pod_binding",result="error")";
  CheckShows(session, {name + "total" + patch + "} 1",
                       name + "duration_seconds_bucket" + patch + R"(,le="0.008"} 0)",
                       name + "duration_seconds_bucket" + patch + R"(,le="0.016"} 1)",
                       name + "duration_seconds_sum" + patch + "} 0.016",
                       name + "duration_seconds_bucket" + binding + R"(,le="16.384"} 0)",
                       name + "duration_seconds_bucket" + binding + R"(,le="+Inf"} 1)",
                       "muster_writes_saved_total 1", "muster_retries_total 1"});
}

TEST_CASE("Metrics show the gangs that wait, and for how long members were held") {
  Session session;
  const auto gang = GangOf("g", 2, 2);
  session.Add(gang);
  session.Add(GangOf("short", 1, 2));
  session.Reserve(gang[0]);
  session.Tick(3 * kSecond);
  session.Reserve(gang[1]);
  CheckShows(session, {R"(muster_gang_wait_seconds_count{result="success"} 2)",
                       R"(muster_gang_wait_seconds_sum{result="success"} 3.0)",
                       R"(muster_gang_wait_seconds_count{result="error"} 0)",
                       R"(muster_gangs{reason="WaitingForMembers"} 1)"});
}

TEST_CASE(
    "A queue's metrics have CPU in cores, a 0 for what it does not use, and no made-up limit") {
  const protocol::QueueView queue{.name = Symbol("a"),
                                  .guaranteed = {{{Symbol("nvidia.com/gpu"), 8}}},
                                  .used = {{{Symbol("cpu"), 1500}}}};
  const std::string text = shim::Exposition({.queues = {queue}});
  CHECK(text.contains("\nmuster_queue_used{queue=\"a\",resource=\"cpu\"} 1.5\n"));
  CHECK(text.contains("\nmuster_queue_used{queue=\"a\",resource=\"nvidia.com/gpu\"} 0\n"));
  CHECK_FALSE(text.contains("muster_queue_limit{"));
}

TEST_CASE("A watch's age runs from the last that was heard of it") {
  Session session;
  session.Send({{"op", "source"}, {"resource", "pods"}, {"phase", "watch"}});
  session.Tick(1500);
  CheckShows(session, {R"(muster_watch_age_seconds{resource="pods"} 1.5)"});
}

}  // namespace
}  // namespace muster::test
