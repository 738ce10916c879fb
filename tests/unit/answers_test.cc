// What waiting jobs are told.
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "base/jitter.h"
#include "unit/queue_rig.h"

namespace muster::test {
namespace {

TEST_CASE("A waiting job's pods and owner are told its place, what is in its way, and its start") {
  Queueing s(2);
  s.Run(Lasting(GpuGang("running", 2), "1h"), {"n0", "n1"});
  s.Submit(OwnedBy("Job", "train", Lasting(GpuGang("first", 2), "30m")));
  s.Submit({GpuPod("lone")});
  s.Wait(5 * kSecond);
  const std::string first =
      "needs 2 nodes with 8 nvidia.com/gpu free; the cluster has 0; has reserved room on 2 nodes; "
      "waits for ml/running; place 1, in queue default; expected to start at 2023-11-14T23:13:20Z";
  CHECK(s.Shown("first-0")["message"] == first);
  CHECK(s.Shown("first-1")["message"] == first);
  CHECK(s.Shown("lone")["message"] ==
        "needs 1 node with 8 nvidia.com/gpu free; the cluster has 0; is behind ml/first; place 2, "
        "in queue default; expected to start at 2023-11-14T23:43:20Z");
  REQUIRE(s.events.size() == 2);
  CHECK(s.events[0]["message"] == first);
  CHECK(s.events[0]["reason"] == "DoesNotFit");
  CHECK(
      s.events[0]["involvedObject"] ==
      R"({"apiVersion":"batch/v1","kind":"Job","namespace":"ml","name":"train","uid":"uid-train"})"_json);
  CHECK(s.events[1]["involvedObject"]["kind"] == "Pod");

  s.End("first");
  s.End("running");
  s.Wait(5 * kSecond);
  CHECK(s.Shown("lone")["status"] == "True");
  CHECK(s.List("queues")[0]["waits"]["sumMs"] == 5 * kSecond);
}

TEST_CASE("Jobs start when they were told that they would, backfilled ones too") {
  const std::uint64_t seed = GENERATE(1U, 2U, 3U);
  Jitter random{seed};
  const auto below = [&](std::uint64_t bound) { return static_cast<int>(random.Next() % bound); };
  Queueing s(4, {{"queues", {Team("a", 8, 24), Team("b", 8)}}});
  s.SkipSchemas();
  s.Run(Lasting(GpuGang("j99x", 4), "10m"), {"n0", "n1", "n2", "n3"});
  std::map<std::string, Millis> run_times;
  for (int i = 10; i < 30; ++i) {
    const std::string name = Concat("j", i, "x");
    const Millis run_time = run_times[name] = (1 + below(20)) * kMinute + i * kSecond;
    s.Submit(In(below(2) == 0 ? "a" : "b",
                Lasting(GpuGang(name, 1 + below(3), 4 << below(2)), FormatDuration(run_time))));
  }
  std::map<std::string, Millis> told;
  for (const Json& job : s.List("queue")) told[job["key"]["name"]] = job.at("expectedStart");

  std::map<std::string, Millis> started;
  for (std::set<std::pair<Millis, std::string>> ends = {{kStart + 10 * kMinute, "j99x"}};
       !ends.empty();) {
    const auto [end, name] = ends.extract(ends.begin()).value();
    s.Wait(end - s.now());
    s.End(name);
    for (const auto& [job, run_time] : run_times) {
      if (s.Runs(job) && started.emplace(job, end).second) ends.emplace(end + run_time, job);
    }
  }
  CHECK(started == told);
  CHECK_FALSE(s.NewsOf("backfilled").empty());
}

TEST_CASE("Where a start depends on an unknown end, that job is named and no time is given") {
  Queueing s(1);
  s.Run(Lasting(GpuGang("running", 1), "1h"), {"n0"});
  s.Submit(GpuGang("vague", 1));
  s.Submit(Lasting(GpuGang("last", 1), "1h"));
  CHECK(s.Waiting("vague")["expectedStart"] == kStart + kHour);
  CHECK_FALSE(s.Waiting("last").contains("expectedStart"));
  CHECK(s.Says("last").ends_with("; has no start time, since ml/vague states no run time"));
}

TEST_CASE("A setting hides the names of other namespaces' jobs") {
  Queueing s(2, {{"hideOtherNamespaces", true}});
  s.Run(In("rival", GpuGang("secret", 1)), {"n0"});
  s.Run(GpuGang("own", 1), {"n1"});
  s.Submit(GpuGang("big", 2));
  s.Submit(In("rival", GpuGang("later", 1)));
  s.Wait(5 * kSecond);
  CHECK(s.Says("big").contains("; waits for a job of another namespace and ml/own;"));
  CHECK(s.events.size() == 2);
  for (const Json& request : s.requests) {
    const bool is_for_ml = request["path"].get<std::string>().contains("/ml/");
    CHECK_FALSE(request["body"].dump().contains(is_for_ml ? "secret" : "ml/"));
  }
}

TEST_CASE(
    "While 1,000 jobs move up, their answers cost a few writes a second, and the front's are "
    "fresh") {
  Queueing s(1);
  s.SkipSchemas();
  s.Run(GpuGang("j1000", 1), {"n0"});
  for (int i = 1001; i <= 2000; ++i)
    s.Store(GpuGang(Concat("j", i), 1)[0].With("/metadata/creationTimestamp",
                                               FormatTimestamp(kStart - kHour + i * kSecond)));
  s.Wait(20 * kSecond);
  CHECK(s.events.size() == 1000);
  CHECK_THAT(s.Shown("j2000")["message"], Catch::Matchers::ContainsSubstring("; place 1000, "));

  s.requests.clear();
  for (int i = 1000; i < 1006; ++i) {
    s.End(Concat("j", i));
    s.Wait(10 * kSecond);
  }
  CHECK(s.requests.size() < 300);  // Five a second.
  CHECK_THAT(s.Shown("j1007")["message"], Catch::Matchers::ContainsSubstring("; place 1, "));
}

}  // namespace
}  // namespace muster::test
