#include "gangs/report.h"

#include "base/text.h"
#include "support/session.h"

namespace muster::test {
namespace {

const Json kReport = {{"reconcile", "report"}};

// The requests that write GroupReady, as "pod: message".
std::vector<std::string> Reports(const Lines& requests) {
  std::vector<std::string> reports;
  for (const Json& request : requests) {
    const Json message = request["body"].value("/status/conditions/0/message"_json_pointer, Json());
    if (!message.is_null())
      reports.push_back(Concat(request["body"]["metadata"]["uid"].get<std::string>().substr(4),
                               ": ", message.get<std::string>()));
  }
  return reports;
}

std::ptrdiff_t Wakes(const Lines& requests) {
  return std::ranges::count_if(requests, [](const Json& request) {
    return request["body"]["metadata"].contains("annotations");
  });
}

TEST_CASE("Members of our schedulers are told what their gang waits for") {
  Session s(kReport);
  const auto gang = GangOf("g", 3, 3);
  s.Add(gang[0].Version(1));
  const Lines first = s.RunFor(kSecond);
  CHECK(Reports(first) == std::vector<std::string>{"g-0: 1 of 3 created"});
  CHECK(first.at(0)["body"]["status"]["conditions"][0]["type"] == "muster.sched/GroupReady");
  s.Add({gang[1].Unschedulable(), gang[2].Unschedulable().With("/spec/schedulerName", "other")});
  s.Reserve(gang[0]);
  CHECK(Reports(s.RunFor(kSecond)) ==
        std::vector<std::string>{"g-0: 1 of 3 placed; 2 do not fit: Insufficient nvidia.com/gpu",
                                 "g-1: 1 of 3 placed; 2 do not fit: Insufficient nvidia.com/gpu"});
}

TEST_CASE("F13: the reason names the gates, and no gate or finalizer is ever touched") {
  Session s(kReport);
  s.Add(TestPod("a")
            .Gang("g", 1)
            .With("/spec/schedulingGates/0/name", "kueue.x-k8s.io/admission")
            .With("/metadata/finalizers/0", "kueue.x-k8s.io/managed"));
  const Lines requests = s.RunFor(kHour);
  CHECK(Reports(requests) == std::vector<std::string>{"a: 1 of 1 created; 1 has scheduling gates"});
  REQUIRE(requests.size() == 1);
  CHECK(requests[0]["path"] == "/api/v1/namespaces/ml/pods/a/status");
  CHECK(requests[0]["body"]["metadata"] == Json({{"uid", "uid-a"}}));
}

TEST_CASE("A stuck gang's rounds cost no more reports") {
  Session s(kReport);
  const auto gang = GangOf("g", 2, 2);
  s.Add({gang[0], gang[1].Unschedulable()});
  s.Reserve(gang[0]);
  const Lines told = s.RunFor(kSecond);
  REQUIRE(told.size() == 2);
  const Json shown = told[0]["body"]["status"]["conditions"][0];
  s.Update(gang[0].Condition(shown));
  s.Update(gang[1].Unschedulable().Condition(shown));
  for (int round = 0; round < 3; ++round) {
    CHECK(Reports(s.RunFor(10 * kMinute)).empty());
    CHECK(s.Code("g-0") == "gang_timeout");
    s.Reserve(gang[0]);
  }
}

TEST_CASE("A gang of 1,000 costs at most 5 reports a pod, however its members trickle in") {
  for (const Millis gap : {Millis{50}, kMinute}) {
    Session s({{"reconcile", "report"}, {"qps", 1e6}, {"burst", 10'000}, {"gangTimeoutMs", kHour}});
    s.SkipSchemas();
    const auto gang = GangOf("g", 1000, 1000);
    std::map<Json, int> reports;
    const auto run_for = [&](Millis duration) {
      for (const Json& request : s.RunFor(duration))
        reports[request["path"]] += request["method"] == "PATCH" ? 1 : 0;
    };
    for (const TestPod& pod : gang) {
      s.Add(pod);
      run_for(gap);
    }
    for (const TestPod& pod : gang) {
      s.Reserve(pod);
      run_for(20);
    }
    for (const TestPod& pod : gang) s.Update(pod.On("n1"));
    run_for(kHour);
    for (const TestPod& pod : gang) {
      const int count = reports[Concat("/api/v1/namespaces/ml/pods/", pod.name(), "/status")];
      if (count < 1 || count > 5)
        FAIL(pod.name() << " got " << count << " reports at a gap of " << gap);
    }
  }
}

TEST_CASE("A large group that keeps changing is still told, and soon of a mistyped minimum") {
  Session s(kReport);
  s.SkipSchemas();
  const auto gang = GangOf("g", 30, 80'000);
  s.Add(gang[0]);
  CHECK(Reports(s.RunFor(10 * kSecond)) == std::vector<std::string>{"g-0: 1 of 80000 created"});
  std::size_t late_reports = 0;
  for (std::size_t i = 1; i < gang.size(); ++i) {
    s.Add(gang[i]);
    const auto reports = Reports(s.RunFor(4 * kMinute));
    if (i > 20) late_reports += reports.size();
  }
  CHECK(late_reports > 20);
}

TEST_CASE("A report does not outlive the finding that the group is no gang") {
  Session s(kReport);
  const auto member = [](const char* name) {
    return TestPod(name).Annotation("scheduling.k8s.io/group-name", "g");
  };
  s.Add(member("early"));
  REQUIRE(Reports(s.RunFor(kSecond)).size() == 1);
  s.Send(
      R"({"apiVersion":"scheduling.volcano.sh/v1beta1","kind":"PodGroup","metadata":{"namespace":"ml","name":"g"}})"_json);
  s.Add(member("late"));
  CHECK(Reports(s.RunFor(kSecond)) == std::vector<std::string>{"early: the group is no gang"});
}

TEST_CASE("A refused pod is woken when its gang may be tried, and again until it comes") {
  Session s;
  const auto gang = GangOf("g", 2, 2);
  s.Add(gang[0]);
  const Json refusal = s.Admit(gang[0]);
  CHECK(refusal["ok"] == false);
  CHECK(s.RunFor(kHour).empty());
  s.Add(gang[1]);
  CHECK(Wakes(s.RunFor(kSecond)) == 1);
  CHECK(Wakes(s.RunFor(15 * kSecond)) == 1);
  CHECK(s.Admit(gang[0])["ok"] == true);
  CHECK(s.RunFor(kHour).empty());
}

TEST_CASE("After a restart, sleepers and past completion are recognised by their conditions") {
  Session s;
  const auto gang = GangOf("g", 3, 3);
  s.Add({gang[0].Unschedulable("muster.sched: another gang goes first"), gang[1].Unschedulable(),
         gang[2].On("n1").Condition(ConditionOf("muster.sched/GroupReady", "True", "Complete"))});
  const Lines requests = s.RunFor(kSecond);
  REQUIRE(Wakes(requests) == 1);
  CHECK(requests[0]["body"]["metadata"]["uid"] == "uid-g-0");
  CHECK(s.Group(gang[0])["wasComplete"] == true);
}

TEST_CASE("The scheduler's message is reduced to its causes") {
  CHECK(CauseIn("0/5 nodes are available: 2 Insufficient cpu, 3 node(s) had untolerated taint "
                "{a.b/c: d}. preemption: 0/5 nodes are available: 5 No victims.") ==
        "Insufficient cpu, node(s) had untolerated taint {a.b/c: d}");
  CHECK(CauseIn("0/1 nodes are available: 1 Too many pods.") == "Too many pods");
  CHECK(CauseIn("no nodes available to schedule pods") == "no nodes available to schedule pods");
}

}  // namespace
}  // namespace muster::test
