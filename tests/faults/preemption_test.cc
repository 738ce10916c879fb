// When Muster may not delete, and when things fail while it does.
#include <ctime>

#include "base/text.h"
#include "base/timestamp.h"
#include "cluster/jobs.h"
#include "faults/rig.h"

namespace muster::test {
namespace {

const std::string kPreemption = "--preemption";
const std::string kBudgets = "/apis/policy/v1/namespaces/ml/poddisruptionbudgets";
const std::string kDeletionOfSecond = "DELETE /api/v1/namespaces/ml/pods/low-1 ";

// The gang "low" fills two nodes, which the gang "urgent" needs.
struct Scene : Rig {
  Scene() {
    for (const char* node : {"n0", "n1"}) AddNode(node, 8);
  }

  void Reset() {
    proxy().Heal();
    DeletePods("");
    REQUIRE(Counts("pods", 0));
    RunLow();
  }
  void RunLow() {
    Create(AllWith(Placed(Trainers("low", 2, 2, 8), {"n0", "n1"}),
                   "/spec/terminationGracePeriodSeconds", 1));
  }
  void SubmitUrgent() { CreateUrgent(*this, Trainers("urgent", 2, 2, 8)); }
  void End(const std::string& gang) { DeletePods("labelSelector=muster.sched/group%3D" + gang); }

  // Its dry run passes, and then the deletion of the second victim fails until the proxy is healed.
  void StopBetweenDeletions(std::int32_t status = 503) {
    proxy().Inject({.fault = Fault::kAnswer,
                    .matching = kDeletionOfSecond,
                    .after = 1,
                    .status = status,
                    .body = "not now"});
    SubmitUrgent();
    REQUIRE(Evicts("low-0"));
  }

  bool Evicts(const std::string& names) {
    if (Eventually([&] { return Terminating(*this) == names; })) return true;
    UNSCOPED_INFO(Terminating(*this) << '\n' << muster().Err());
    return false;
  }
  bool Starts(const std::string& gang, std::size_t pods = 2) {
    return Eventually([&] { return Bound(gang) == pods; });
  }
  // The status of each victim's mark.
  std::string Marks() {
    std::string marks;
    for (const Json& pod : Pods("low"))
      marks += Concat(marks.empty() ? "" : " ",
                      ConditionIn(pod, "DisruptionTarget").value("status", "-"));
    return marks;
  }
  bool IsUntouched() { return Marks() == "- -" && Terminating(*this).empty(); }
};

void CheckShimRefuses(Scene& scene) {
  CHECK(scene.proxy().Seen("poddisruptionbudgets").empty());
  scene.muster().Write(R"({"op":"configure","config":{"preemption":true}})");
  CHECK(scene.Logs("refused the module's request to DELETE /api/v1/namespaces/ml/pods/low-"));
  CHECK(scene.proxy().Seen("DELETE").empty());
  CHECK(scene.IsUntouched());
}

void CheckDryRun(Scene& scene) {
  const Muster dry(scene, {"--dry-run", kPreemption});
  CHECK(dry.Logs("in this dry run, ml/low loses 2 pods to make room for ml/urgent"));
  // The last thing that it has to write.
  CHECK(Eventually(
      [&] { return dry.Out().contains("has reserved room on 2 nodes; waits for ml/low"); }));
  for (const std::string pod : {"low-0", "low-1"})
    CHECK(Count(dry.Out(), "DELETE /api/v1/namespaces/ml/pods/" + pod) == 1);
  CHECK(scene.IsUntouched());
}

void CheckWithoutRights(Scene& scene) {
  CHECK(Says(scene, "urgent", "cannot preempt, since Muster cannot read the disruption budgets"));
  CHECK(scene.muster().TimesLogged("nobody is preempted meanwhile") == 1);
  CHECK(scene.proxy().Seen("DELETE").empty());

  scene.proxy().Inject({.fault = Fault::kAnswer, .matching = "/events", .status = 403});
  scene.Grant({"list", "watch"}, "policy", "poddisruptionbudgets");
  CHECK(scene.Logs("warn ml/low cannot be evicted for ml/urgent"));
  scene.Create({TestPod("web")});
  scene.Create(GangOf("short", 1, 2));
  CHECK(scene.Starts("web", 1));
  CHECK(scene.proxy().Strikes(Fault::kAnswer, 2));
  CHECK(scene.muster().TimesLogged("cannot delete resource") == 1);
  CHECK(scene.muster().TimesLogged("so jobs get no Events") == 1);
  CHECK(scene.IsUntouched());
}

// With the real disruption controller, which counts the pods that are ready.
void CheckBudget(Scene& scene) {
  const Process controller = StartControllers(scene, "disruption");
  for (const std::string pod : {"low-0", "low-1"}) {
    scene.Patch("/api/v1/namespaces/ml/pods/" + pod + "/status",
                {{"status", {{"conditions", Json::array({ConditionOf("Ready", "True")})}}}});
  }
  scene.Post(kBudgets, R"({"metadata":{"name":"low"},"spec":{"minAvailable":1,
    "selector":{"matchLabels":{"muster.sched/group":"low"}}}})"_json);
  REQUIRE(Eventually(
      [&] { return scene.Get(kBudgets + "/low")["status"]["disruptionsAllowed"] == 1; }));
  scene.End("urgent");
  scene.StartMuster({kPreemption});
  scene.SubmitUrgent();
  CHECK(Says(scene, "urgent", "a disruption budget"));
  CHECK(scene.IsUntouched());
  scene.Patch(kBudgets + "/low", {{"spec", {{"minAvailable", 0}}}});
  CHECK(scene.Evicts("low-0 low-1"));
}

TEST_CASE(
    "No pod is deleted without the flag, in a dry run, without the rights or against a budget") {
  Scene scene;
  scene.RunLow();
  scene.SubmitUrgent();
  scene.Start();
  CheckShimRefuses(scene);
  scene.KillMuster();
  CheckDryRun(scene);
  scene.StartMuster({kPreemption});
  CheckWithoutRights(scene);
  scene.KillMuster();
  scene.proxy().Heal();
  scene.Grant({"delete"}, "", "pods");
  CheckBudget(scene);
}

void CheckVictimThatStays(Scene& scene) {
  scene.SubmitUrgent();
  REQUIRE(scene.Evicts("low-0 low-1"));
  scene.Remove({TestPod("low-0")});
  scene.Create(Loners("filler", 1));
  CHECK(Says(scene, "filler", "is behind ml/urgent"));
  CHECK(Says(scene, "urgent", "ml/low is still terminating"));
  CHECK(scene.Bound("") == 1);
  scene.End("low");
  CHECK(scene.Starts("urgent"));
}

void CheckPreemptorThatGoes(Scene& scene) {
  scene.proxy().Inject({.fault = Fault::kHoldReply, .matching = "/pods/low-1/status"});
  scene.SubmitUrgent();
  REQUIRE(Eventually([&] { return scene.Marks() == "True True"; }));
  scene.End("urgent");
  REQUIRE(scene.Counts("pods", 2));
  scene.proxy().Heal();
  CHECK(Eventually([&] { return scene.Marks() == "False False"; }));
  CHECK(Terminating(scene).empty());
}

void CheckNameThatComesBack(Scene& scene) {
  scene.proxy().Inject({.fault = Fault::kHoldRequest, .matching = kDeletionOfSecond, .after = 1});
  scene.SubmitUrgent();
  REQUIRE(scene.proxy().Strikes(Fault::kHoldRequest));
  scene.Remove({TestPod("low-1")});
  const TestPod namesake = scene.Create({TestPod("low-1").On("n1")})[0];
  scene.proxy().Heal();
  CHECK(Eventually([&] { return scene.proxy().Seen(kDeletionOfSecond).back().status == 409; }));
  REQUIRE(scene.Evicts("low-0"));
  scene.End("low");
  CHECK(scene.Starts("urgent"));
  CHECK(scene.Pods("low").at(0)["metadata"]["uid"] == namesake.json["metadata"]["uid"]);
}

void CheckRefusalHalfway(Scene& scene) {
  scene.StopBetweenDeletions(403);
  const std::size_t tries = scene.proxy().Seen(kDeletionOfSecond).size();
  REQUIRE(Eventually([&] { return scene.proxy().Seen(kDeletionOfSecond).size() >= tries + 2; }));
  scene.proxy().Heal();
  CHECK(scene.Evicts("low-0 low-1"));
  CHECK(scene.muster().TimesLogged("not now") == 1);
}

void CheckRefusalAtOnce(Scene& scene) {
  scene.proxy().Inject(
      {.fault = Fault::kAnswer, .matching = kDeletionOfSecond, .status = 403, .body = "never"});
  scene.SubmitUrgent();
  CHECK(scene.Logs("warn ml/low cannot be evicted for ml/urgent"));
  CHECK(Says(scene, "urgent", "cannot be deleted"));
  CHECK(scene.IsUntouched());
}

// With the preemptor gone, only the marks tell the next Muster what to do.
void CheckKill(Scene& scene) {
  scene.StopBetweenDeletions();
  scene.KillMuster();
  scene.End("urgent");
  scene.proxy().Heal();
  scene.StartMuster({kPreemption});
  CHECK(scene.Evicts("low-0 low-1"));
  CHECK(scene.Logs("ml/low loses 1 pod to a preemption that had begun"));
}

void CheckChangeOfLeader(Scene& scene) {
  const std::string leases = "/apis/coordination.k8s.io/v1/namespaces/ml/leases";
  const auto held_by = [](const std::string& host) {
    const std::string now = FormatTimestamp(std::time(nullptr) * kSecond).insert(19, ".000000");
    return Json{
        {"metadata", {{"name", "muster"}}},
        {"spec",
         {{"holderIdentity", host + "_1"}, {"leaseDurationSeconds", 600}, {"renewTime", now}}}};
  };
  scene.KillMuster();
  scene.StartMuster({kPreemption, "--lease=ml/muster", "--lease-holder=a"});
  const Muster second(
      scene, {kPreemption, "--lease=ml/muster", "--lease-holder=b", "--listen=127.0.0.1:0"});
  scene.Post(leases, held_by("a"));
  scene.StopBetweenDeletions();
  scene.Patch(leases + "/muster", held_by("b"));
  CHECK(scene.Evicts("low-0 low-1"));
  CHECK(second.Logs("ml/low loses 1 pod to a preemption that had begun"));
}

TEST_CASE("No bad moment leaves a gang half evicted, or costs a pod that was not chosen") {
  Scene scene;
  scene.Grant({"list", "watch"}, "policy", "poddisruptionbudgets");
  scene.Grant({"list", "watch"}, "coordination.k8s.io", "leases");
  scene.Grant({"delete"}, "", "pods");
  scene.Start({kPreemption});
  // A refusal at once spares the gang for a minute, or until Muster is started again.
  for (const auto check :
       {CheckVictimThatStays, CheckPreemptorThatGoes, CheckNameThatComesBack, CheckRefusalHalfway,
        CheckKill, CheckRefusalAtOnce, CheckChangeOfLeader}) {
    scene.Reset();
    check(scene);
  }
}

}  // namespace
}  // namespace muster::test
