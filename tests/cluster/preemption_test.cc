// Preemption as deployed, among the Jobs of the real Job controller.
#include <algorithm>

#include "base/text.h"
#include "cluster/deployment.h"
#include "cluster/jobs.h"

namespace muster::test {
namespace {

bool IsTerminating(const Json& pod) { return pod["metadata"].contains("deletionTimestamp"); }

std::vector<Json> Victims(ControlPlane& cluster, const std::string& prefix) {
  std::vector<Json> pods = cluster.Pods(prefix);
  std::erase_if(pods, std::not_fn(IsTerminating));
  return pods;
}

// What a kubelet reports once the pod's containers have ended.
void Exit(ControlPlane& cluster, const Json& pod, const std::string& phase) {
  cluster.Patch(Concat("/api/v1/namespaces/ml/pods/", pod["metadata"].value("name", ""), "/status"),
                {{"status", {{"phase", phase}}}});
}

// How many pods wait, and say so.
std::size_t Waiting(ControlPlane& cluster, const std::string& prefix) {
  return static_cast<std::size_t>(std::ranges::count_if(cluster.Pods(prefix), [](const Json& pod) {
    return !pod["spec"].contains("nodeName") &&
           ConditionIn(pod, "muster.sched/GroupReady").value("message", "").contains("; place ");
  }));
}

// Nine nodes are filled by "large", "small-a" and "small-b". Any failure that counts would end
// "small-a" for good.
void FillCluster(Stack& stack) {
  for (int i = 0; i < 9; ++i) stack.AddNode(Concat("n", i), 8);
  Json careful = JobOfNodes("small-a", 2);
  careful["spec"].update(R"({"backoffLimit":0,"podFailurePolicy":{"rules":[
    {"action":"Ignore","onPodConditions":[{"type":"DisruptionTarget"}]}]}})"_json);
  for (const Json& job : {JobOfNodes("large", 5), careful, JobOfNodes("small-b", 2)})
    stack.Post(kJobs, job);
  REQUIRE(stack.Binds("", 9));
}

TEST_CASE("An urgent Job evicts the two small ones whole, which come back and wait their turn") {
  Stack stack("2m", "", {}, {"preemption"});
  const Process job_controller = StartControllers(stack, "job");
  FillCluster(stack);
  Json urgent = JobOfNodes("urgent", 4);
  urgent["spec"]["template"]["spec"]["priorityClassName"] = kUrgentClass;
  stack.Post(kJobs, urgent);
  REQUIRE(Eventually([&] { return Victims(stack, "small").size() == 4; }));
  for (const Json& victim : Victims(stack, "small"))
    CHECK(ConditionIn(victim, "DisruptionTarget")["reason"] == "PreemptionByScheduler");
  CHECK(stack.Describes("urgent", "Normal +Preempting .* preempts ml/small-a and ml/small-b"));
  for (const char* job : {"small-a", "small-b"})
    CHECK(stack.Describes(job, "Normal +Preempted .* loses 2 pods to make room for ml/urgent"));

  // The Job controller replaces a pod that exits with 0 only if it has seen that terminating first.
  REQUIRE(
      Eventually([&] { return stack.Get(kJobs + "/small-b")["status"].value("failed", 0) == 2; }));

  // Three nodes come free, in which the new pods of "small-b" would fit.
  const std::vector<Json> of_a = Victims(stack, "small-a");
  Exit(stack, of_a[0], "Failed");
  for (const Json& victim : Victims(stack, "small-b")) Exit(stack, victim, "Succeeded");
  REQUIRE(Eventually([&] { return Waiting(stack, "small-b") == 2; }));
  CHECK(stack.Bound("urgent") == 0);
  Exit(stack, of_a[1], "Failed");
  REQUIRE(Eventually([&] { return stack.Bound("urgent") == 4; }));

  // Had the victims that exited with 0 counted, one new member would be enough for their gang.
  stack.AddNode("spare", 8);
  CHECK(Eventually([&] {
    return Saying(stack, "small-b",
                  "needs 2 nodes with 8 nvidia.com/gpu free; the cluster has 1") == 2;
  }));
  CHECK(Eventually([&] { return Waiting(stack, "small-a") == 2; }));
  CHECK(stack.Get(kJobs + "/small-a")["status"].value("failed", 0) == 0);

  CHECK(Victims(stack, "large").empty());
  CHECK(stack.muster->TimesLogged("info ml/urgent preempts ml/small-a and ml/small-b") == 1);
  CHECK(stack.muster->TimesLogged("loses") == 2);
}

}  // namespace
}  // namespace muster::test
