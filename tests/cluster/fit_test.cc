// `muster fit`.
#include <catch2/matchers/catch_matchers_string.hpp>

#include "base/text.h"
#include "base/timestamp.h"
#include "cluster/jobs.h"
#include "cluster/laptop.h"

namespace muster::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::StartsWith;
using Words = std::vector<std::string>;

// A Job that names no namespace. `spec` is more members of its pods' spec.
std::string JobOf(int pods, int gpus, const std::string& spec = "", bool is_gang = true) {
  return Concat(
      "apiVersion: batch/v1\nkind: Job\nmetadata: {name: train}\nspec:\n  parallelism: ", pods,
      "\n  template:\n",
      is_gang ? Concat("    metadata: {annotations: {muster.sched/min-count: '", pods, "'}}\n")
              : "",
      "    spec:\n      schedulerName: muster\n      ", spec, "\n",
      "      containers: [{name: main, resources: {limits: {nvidia.com/gpu: ", gpus, "}}}]\n");
}

// Of three nodes, "tune" has two for an hour.
struct Busy : Laptop {
  Busy() {
    for (const char* node : {"n1", "n2", "n3"}) AddNode(node, 8);
    const auto tune = TimedGang("tune", 2, 8, "1h");
    Create({tune[0].On("n1"), tune[1].On("n2")});
    Post("/apis/scheduling.k8s.io/v1/priorityclasses",
         {{"metadata", {{"name", "urgent"}}}, {"value", 100}});
    Post("/apis/scheduling.k8s.io/v1/priorityclasses",
         {{"metadata", {{"name", "polite"}}}, {"value", 100}, {"preemptionPolicy", "Never"}});
  }

  [[nodiscard]] Ran Fit(const std::string& manifest, Words flags = {}) const {
    flags.insert(flags.begin(), {"fit", "-", "--context=admin", "-n", "ml"});
    return Type(flags, manifest);
  }
  [[nodiscard]] Json Answer(const std::string& manifest, Words flags = {}) const {
    flags.emplace_back("-ojson");
    const Ran ran = Fit(manifest, flags);
    INFO(ran.err);
    REQUIRE(!ran.out.empty());
    return Json::parse(ran.out)["jobs"][0];
  }
};

void Expect(const Ran& ran, int exit_code, const std::string& words) {
  CHECK_THAT(ran.out + ran.err, ContainsSubstring(words));
  CHECK(ran.exit_code == exit_code);
}

TEST_CASE("muster fit says now and where, or when and behind whom, or why never") {
  Busy cluster;
  const std::vector<Json> before = cluster.Pods("");
  const Ran now = cluster.Fit(JobOf(2, 4));
  Expect(now, 0, "ml/train would start now.\n  where: n3\n");
  CHECK_THAT(now.out, ContainsSubstring("assumed: no queues"));
  Expect(cluster.Fit(JobOf(2, 4, "", /*is_gang=*/false)), 0, "where: n3\n");
  Expect(cluster.Fit(JobOf(3, 4, "", /*is_gang=*/false)), 3, "n3, for 2 of its 3 pods");
  Expect(cluster.Fit(JobOf(4, 8)), 4, "would never start.\n  why: never fits");
  Expect(cluster.Fit(JobOf(1, 1, "priorityClassName: urgnet")), 4, "no PriorityClass urgnet");
  CHECK(cluster.Pods("") == before);

  // The run time counts from when the pods were bound.
  const Millis bound =
      ParseTimestamp(before[0]["metadata"]["creationTimestamp"].get<std::string>()).value_or(0) +
      kHour;
  Json scheduled = ConditionOf("PodScheduled", "True");
  scheduled["lastTransitionTime"] = FormatTimestamp(bound);
  for (const std::string pod : {"tune-0", "tune-1"}) {
    cluster.Patch("/api/v1/namespaces/ml/pods/" + pod + "/status",
                  {{"status", {{"conditions", {scheduled}}}}});
  }
  const Json waits = cluster.Answer(JobOf(2, 8));
  CHECK(waits["expectedStart"] == bound + kHour);
  CHECK(waits["blockers"] == Json{"ml/tune"});

  cluster.Create(TimedGang("wide", 3, 8, "30m"));
  const Json behind = cluster.Answer(JobOf(1, 8));
  CHECK(behind["reason"] == "RoomReserved");
  CHECK(behind["blockers"] == Json{"ml/wide"});
  CHECK(behind["expectedStart"] >= bound + kHour + 30 * kMinute);
  Expect(cluster.Fit(JobOf(1, 8, "activeDeadlineSeconds: 600")), 0, "where: n3");
  Expect(cluster.Fit(JobOf(1, 8, "priorityClassName: urgent")), 0, "where: n3");
}

TEST_CASE("muster fit follows settings, and names the victims without touching them") {
  Busy cluster;
  const Scratch scratch;
  const std::string settings = scratch.Write(
      "settings.yaml", "queues: [{name: small, namespaces: [ml], limit: {nvidia.com/gpu: 4}}]");
  const Ran limited = cluster.Fit(JobOf(1, 8), {"--settings", settings});
  Expect(limited, 4, "its queue's limit of 4");
  CHECK_THAT(limited.out, !ContainsSubstring("no queues"));

  const std::vector<Json> before = cluster.Pods("");
  const std::string urgent = JobOf(2, 8, "priorityClassName: urgent");
  CHECK(cluster.Answer(urgent)["victims"].empty());
  Expect(cluster.Fit(urgent, {"--preemption"}), 3, "  evicts: ml/tune\n");
  CHECK(cluster.Answer(JobOf(2, 8, "priorityClassName: polite"), {"--preemption"})["victims"]
            .empty());
  cluster.Post("/apis/policy/v1/namespaces/ml/poddisruptionbudgets",
               R"({"metadata":{"name":"tune"},"spec":{"maxUnavailable":0,
                   "selector":{"matchLabels":{"muster.sched/group":"tune"}}}})"_json);
  CHECK(cluster.Answer(urgent, {"--preemption"})["victims"].empty());
  CHECK(cluster.Pods("") == before);
}

void CheckVolumes(Busy& cluster) {
  const std::string job =
      JobOf(1, 8, "volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]");
  Expect(cluster.Fit(job), 5, "not checked: the volume claim data");
  cluster.Post("/api/v1/persistentvolumes", R"({"metadata":{"name":"disk"},"spec":{
      "capacity":{"storage":"1Gi"},"accessModes":["ReadWriteOnce"],"local":{"path":"/data"},
      "nodeAffinity":{"required":{"nodeSelectorTerms":[{"matchExpressions":[
        {"key":"kubernetes.io/hostname","operator":"In","values":["n1"]}]}]}}}})"_json);
  cluster.Post("/api/v1/namespaces/ml/persistentvolumeclaims",
               R"({"metadata":{"name":"data"},"spec":{
      "accessModes":["ReadWriteOnce"],"resources":{"requests":{"storage":"1Gi"}},"volumeName":"disk"}})"_json);
  Expect(cluster.Fit(job), 3, "where: n1\n");
}

TEST_CASE("muster fit gives no all-clear for what it cannot read or check") {
  Busy cluster;
  CheckVolumes(cluster);
  Expect(cluster.Fit(JobOf(1, 1, "runtimeClassName: kata")), 5,
         "not checked: spec.runtimeClassName");
  Expect(cluster.Fit(JobOf(1, 1, "schedulingGates: [{name: quota}]")), 5, "scheduling gates");
  const TestPod pod("lone");
  Expect(cluster.Fit(pod.With("/spec/schedulerName", "other").json.dump()), 5, "\"other\"");
  Expect(cluster.Fit(pod.Gang("pair", 2).json.dump()), 5, "1 of 2 created");

  Expect(cluster.Fit(pod.Gang("tune", 1).json.dump()), 2, "ml/tune is in the cluster already");
  Expect(cluster.Fit("kind: ConfigMap\nmetadata: {name: c}"), 2, "make no pod");
  Expect(cluster.Fit(JobOf(1, 1, "nodeSelector: [")), 2, "standard input, line");

  const Ran refused = cluster.Type({"fit", "-"}, JobOf(1, 1));
  CHECK_THAT(refused.err, StartsWith("muster: cannot list") && ContainsSubstring("is forbidden"));
  CHECK(refused.exit_code == 1);
}

TEST_CASE("muster fit says what an account that lists only pods and nodes could not read") {
  ControlPlane cluster;
  Allow(cluster, {"list"}, {"pods", "nodes"});
  cluster.AddNode("n1", 8);
  const auto fit = [&](const std::string& manifest) {
    return Run(
        {ProgramPath(), "fit", "-", "--kubeconfig", cluster.kubeconfig(), "--context=nobody"},
        manifest);
  };
  Expect(fit(JobOf(1, 8)), 0, "not read: cannot list priorityclasses");
  Expect(fit(JobOf(1, 8, "priorityClassName: urgent")), 5, "not checked: the PriorityClass urgent");
}

}  // namespace
}  // namespace muster::test
