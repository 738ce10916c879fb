// What Muster learns from Jobs, with the rights of host-shim/deploy.
#include "cluster/deployment.h"
#include "cluster/jobs.h"

namespace muster::test {
namespace {

// The last pod of a Job of three, whose other two have succeeded and are gone.
void LeaveLastPod(ControlPlane& cluster) {
  const TestPod pod = TestPod("last").Annotation("muster.sched/min-count", "3");
  Json pattern = {{"metadata", {{"annotations", pod.json["metadata"]["annotations"]}}},
                  {"spec", pod.json["spec"]}};
  pattern["spec"]["restartPolicy"] = "Never";
  const Json job = cluster.Post(
      kJobs, {{"metadata", {{"name", "train"}}},
              {"spec", {{"parallelism", 3}, {"completions", 3}, {"template", pattern}}}});
  cluster.Patch(kJobs + "/train/status", {{"status", {{"succeeded", 2}}}});
  cluster.Create(
      {pod.Owner("train").With("/metadata/ownerReferences/0/uid", job["metadata"]["uid"])});
}

TEST_CASE("A Muster that never saw a Job's succeeded pods starts its last one") {
  Deployment cluster;
  cluster.AddNode("n1", 0);
  LeaveLastPod(cluster);
  const auto muster = cluster.StartMuster({});
  const Process scheduler = cluster.StartScheduler();
  CHECK(Eventually([&] { return cluster.Bound("last") == 1; }));
}

TEST_CASE("Under a role that may not read Jobs, Muster says so once and goes on") {
  Deployment cluster;
  const std::string role = "/apis/rbac.authorization.k8s.io/v1/clusterroles/muster";
  auto rules = cluster.Get(role)["rules"].get<std::vector<Json>>();
  std::erase_if(rules, [](const Json& rule) { return rule["apiGroups"][0] == "batch"; });
  cluster.Patch(role, {{"rules", rules}});
  REQUIRE(Eventually([&] {
    return !cluster.Allows({{"verb", "list"}, {"group", "batch"}, {"resource", "jobs"}});
  }));
  cluster.AddNode("n1", 0);
  const auto muster = cluster.StartMuster({"--stdio"});
  const Process scheduler = cluster.StartScheduler();
  cluster.Create(GangOf("train", 2, 2));
  CHECK(Eventually(
      [&] { return cluster.Showing("train", "muster.sched/GroupReady", "Complete") == 2; }));
  CHECK(muster->Stats()["ready"] == true);
  const std::string log = muster->Err();
  CAPTURE(log);
  CHECK(log.contains("cannot list jobs.batch"));
  CHECK(log.find("cannot list jobs.batch") == log.rfind("cannot list jobs.batch"));
}

}  // namespace
}  // namespace muster::test
