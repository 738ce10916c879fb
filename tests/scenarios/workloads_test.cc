// The pods that the model's controllers and operators make.
#include <catch2/matchers/catch_matchers_string.hpp>

#include "scenarios/simulate.h"
#include "support/json.h"

namespace muster::test {
namespace {

using Catch::Matchers::ContainsSubstring;

// The final pods, by name.
Json PodsOf(const std::string& yaml) {
  const Ran ran = SimulateYaml(YamlNodes(4) + WithTemplates(yaml), {"-o", "json"});
  INFO(ran.err);
  REQUIRE(ran.exit_code == 0);
  const Json list = Json::parse(ran.out);
  Json pods = Json::object();
  for (const Json& pod : list["items"]) pods[pod["metadata"]["name"]] = pod;
  return pods;
}

// A line for each pod: its name, its owner, and the values of these labels.
std::string Outline(const Json& pods, const std::string& domain,
                    const std::vector<std::string>& labels) {
  std::string text;
  for (const auto& [name, pod] : pods.items()) {
    const Json& owner = pod["metadata"]["ownerReferences"][0];
    text += Concat(name, " ", owner.value("kind", ""), "/", owner.value("name", ""));
    for (const std::string& label : labels)
      text += " " + pod["metadata"]["labels"].value(domain + label, "-");
    text += "\n";
  }
  return text;
}

TEST_CASE("Each recipe waits for its last GPU, and then starts") {
  const auto node = [](std::string_view name, int gpus) {
    return Concat("---\nkind: Node\nmetadata: {name: ", name,
                  "}\nstatus: {capacity: {nvidia.com/gpu: ", gpus, "}}\n---\n");
  };
  const std::map<std::string, std::array<int, 3>> gpus_pods_and_gang = {
      {"job", {4, 4, 4}},
      {"jobset", {4, 5, 5}},
      {"pytorchjob", {4, 4, 4}},
      {"leaderworkerset", {6, 6, 3}},
      {"raycluster", {3, 4, 4}}};
  for (const auto& file :
       std::filesystem::directory_iterator(SourcePath("docs/examples/recipes"))) {
    const auto [gpus, pods, gang] = gpus_pods_and_gang.at(file.path().stem());
    const std::string out = CheckYamlHolds(Concat(
        node("most", gpus - 1), shim::ReadFile(file.path()),
        "---\nsteps: [settle, assert: {waiting: ", gang, ", held: 0, bound: ", pods - gang, "}]\n",
        node("last", 1), "steps: [settle, assert: {bound: ", pods, ", reason: Complete}]\n"));
    CHECK(!out.contains("note:"));
  }
}

TEST_CASE("An indexed Job gives a replacement the index that is free") {
  CHECK(Outline(PodsOf(R"(
kind: Job
metadata: {name: j}
spec: {completionMode: Indexed, completions: 3, parallelism: 2, template: POD(1)}
---
steps: [settle, finish: {pod: j-0}, settle, delete: {pod: j-1}]
)"),
                "batch.kubernetes.io/", {"job-name", "job-completion-index"}) ==
        "j-0 Job/j j 0\nj-2 Job/j j 2\nj-3 Job/j j 1\n");
}

TEST_CASE("A JobSet makes its Jobs, in the stages that it names") {
  const std::string set = R"(
kind: JobSet
metadata: {name: s}
spec:
  replicatedJobs:
    - {name: init, template: {spec: {template: POD(0)}}}
    - name: work
      replicas: 2
      dependsOn: [{name: init, status: Complete}]
      template: {spec: {parallelism: 1, template: POD(8, 2)}}
---
steps: [settle, assert: {workload: s, pods: 1}]
)";
  CHECK(Outline(PodsOf(set), "jobset.sigs.k8s.io/",
                {"jobset-name", "replicatedjob-name", "job-index", "job-global-index"}) ==
        "s-init-0-0 Job/s-init-0 s init 0 0\ns-work-0-0 Job/s-work-0 s work 0 1\ns-work-1-0 "
        "Job/s-work-1 s work 1 2\n");
  const std::string out = CheckYamlHolds(YamlNodes(1) + set);
  CHECK_THAT(out,
             ContainsSubstring("taken to have succeeded, for a later stage: default/s-init-0-0"));
  CHECK_THAT(out, ContainsSubstring("default/s  2       never fits"));
}

TEST_CASE("A gang that spans stages never starts, and its missing pods are listed") {
  const auto says = [](const std::string& yaml, const std::string& why) {
    const std::string out =
        CheckYamlHolds(YamlNodes(4) + yaml + "\n---\nsteps: [settle, assert: {bound: 0}]");
    CHECK_THAT(out, ContainsSubstring(why) && ContainsSubstring(" created; with "));
  };
  says(R"(
kind: JobSet
metadata: {name: s}
spec:
  startupPolicy: {startupPolicyOrder: InOrder}
  replicatedJobs:
    - {name: a, template: {spec: {template: POD(1, 3)}}}
    - {name: b, template: {spec: {parallelism: 2, template: POD(1, 3)}}})",
       "default/s  2       not created until a has 1 pod running");
  says(R"(
kind: JobSet
metadata: {name: s, annotations: {alpha.jobset.sigs.k8s.io/exclusive-topology: pool}}
spec: {replicatedJobs: [{name: a, template: {spec: {parallelism: 3, template: POD(1, 3)}}}]})",
       "2       not created until s-a-0-0 runs");
  says(R"(
kind: LeaderWorkerSet
metadata: {name: l}
spec: {startupPolicy: LeaderReady, leaderWorkerTemplate: {size: 3, workerTemplate: POD(1, 3)}})",
       "2       not created until l-0 has 1 pod running");
  says(R"(
kind: MPIJob
metadata: {name: m}
spec:
  launcherCreationPolicy: WaitForWorkersReady
  mpiReplicaSpecs: {Launcher: {template: POD(0, 3)}, Worker: {replicas: 2, template: POD(1, 3)}})",
       "1       not created until worker has 2 pods running");
}

TEST_CASE("Kubeflow's jobs") {
  const auto outline = [](const std::string& yaml) {
    return Outline(PodsOf("metadata: {name: k}\n" + yaml), "training.kubeflow.org/",
                   {"job-name", "operator-name", "replica-type", "replica-index", "job-role"});
  };
  CHECK(outline("kind: PyTorchJob\nspec: {pytorchReplicaSpecs: {Worker: {replicas: 2, template: "
                "POD(1)}}}") ==
        "k-worker-0 PyTorchJob/k k pytorchjob-controller worker 0 master\n"
        "k-worker-1 PyTorchJob/k k pytorchjob-controller worker 1 -\n");
  CHECK(outline("kind: TFJob\nspec: {tfReplicaSpecs: {Chief: {template: POD(1)}, PS: {template: "
                "POD(0)}}}") ==
        "k-chief-0 TFJob/k k tfjob-controller chief 0 master\nk-ps-0 TFJob/k k tfjob-controller ps "
        "0 -\n");
  CHECK(outline("kind: XGBoostJob\nspec: {xgbReplicaSpecs: {Worker: {template: POD(1)}}}") ==
        "k-worker-0 XGBoostJob/k k xgboostjob-controller worker 0 -\n");
  const std::string mpi =
      "kind: MPIJob\nspec: {mpiReplicaSpecs: {Launcher: {template: POD(0)}, Worker: {replicas: 1, "
      "template: POD(1)}}}";
  CHECK(outline("apiVersion: kubeflow.org/v2beta1\n" + mpi) ==
        "k-launcher-0 Job/k-launcher k mpi-operator - - launcher\nk-worker-0 MPIJob/k k "
        "mpi-operator - 0 worker\n");
  CHECK(outline("apiVersion: kubeflow.org/v1\n" + mpi) ==
        "k-launcher MPIJob/k k mpijob-controller launcher - master\n"
        "k-worker-0 MPIJob/k k mpijob-controller worker 0 -\n");
}

TEST_CASE("A TrainJob changes its runtime, which may come later or be a stock one") {
  const std::string job = R"(
kind: TrainJob
metadata: {name: t}
spec:
  runtimeRef: {name: deepspeed-distributed}
  trainer: {numNodes: 3, resourcesPerNode: {limits: {nvidia.com/gpu: 8}}}
  podTemplateOverrides: [{targetJobs: [{name: node}], metadata: {labels: {team: a}}}]
  runtimePatches:
    - trainingRuntimeSpec:
        template:
          spec: {replicatedJobs: [{name: node, template: {spec: {template: {spec: {nodeSelector: {pool: a}}}}}}]}
)";
  const Json stock = PodsOf(job);
  CHECK(
      Outline(stock, "", {"team"}) ==
      "t-launcher-0-0 Job/t-launcher-0 -\nt-node-0-0 Job/t-node-0 a\nt-node-0-1 Job/t-node-0 a\n");
  CHECK(stock["t-node-0-1"]["spec"]["nodeSelector"]["pool"] == "a");
  CHECK(
      stock["t-launcher-0-0"]["spec"]["containers"][0]["resources"]["requests"]["nvidia.com/gpu"] ==
      "8");

  CHECK_THAT(CheckYamlHolds(YamlNodes(2) + job + R"(---
kind: ClusterTrainingRuntime
metadata: {name: deepspeed-distributed}
spec:
  mlPolicy: {numNodes: 1, torch: {}}
  template:
    spec:
      replicatedJobs:
        - name: node
          template:
            metadata: {labels: {trainer.kubeflow.org/trainjob-ancestor-step: trainer}}
            spec: {template: POD(1, 3)}
)"),
             ContainsSubstring("default/t  3       never fits"));
}

TEST_CASE("A LeaderWorkerSet scales by groups, and restarts one that loses a pod") {
  const auto set = [](int groups) {
    return Concat("kind: LeaderWorkerSet\nmetadata: {name: l}\nspec: {replicas: ", groups,
                  ", leaderWorkerTemplate: {size: 2, workerTemplate: POD(1, 2)}}\n---\n");
  };
  const Json before = PodsOf(set(2));
  CHECK(Outline(before, "leaderworkerset.sigs.k8s.io/", {"name", "group-index", "worker-index"}) ==
        "l-0 StatefulSet/l l 0 0\nl-0-1 StatefulSet/l-0 l 0 1\nl-1 StatefulSet/l l 1 0\nl-1-1 "
        "StatefulSet/l-1 l 1 1\n");
  const Json after =
      PodsOf(set(2) + "steps: [settle, delete: {pod: l-1-1}, settle, assert: {bound: 4}]");
  CHECK(after["l-0"]["metadata"]["uid"] == before["l-0"]["metadata"]["uid"]);
  CHECK(after["l-1"]["metadata"]["uid"] != before["l-1"]["metadata"]["uid"]);
  CHECK(PodsOf(set(2) + "settle: true\n---\n" + set(1)).size() == 2);
}

TEST_CASE("A RayJob makes a cluster, and once that runs a submitter") {
  const std::string job = R"(
kind: RayJob
metadata: {name: r}
spec:
  rayClusterSpec:
    enableInTreeAutoscaling: true
    headGroupSpec: {template: POD(0)}
    workerGroupSpecs: [{groupName: G, replicas: 0, minReplicas: 1, numOfHosts: 2, template: POD(8)}]
)";
  const Json pods = PodsOf(job);
  const std::string outline =
      Outline(pods, "ray.io/", {"node-type", "group", "replica-host-index"});
  CHECK(std::regex_replace(outline, std::regex("r-[0-9a-f]{5}"), "c") ==
        "r-0 Job/r - - -\nc-g-worker-0 RayCluster/c worker G 0\nc-g-worker-1 RayCluster/c worker G "
        "1\n"
        "c-head-0 RayCluster/c head headgroup -\n");
  CHECK(pods.back()["spec"]["containers"][1]["name"] == "autoscaler");
  CHECK_THAT(CheckYamlHolds(YamlNodes(1) + job), ContainsSubstring("has 3 pods running"));
}

TEST_CASE("Volcano's Job is a gang through its PodGroup") {
  const auto job = [](std::string_view more) {
    return Concat(R"(
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata: {name: v}
spec:
  tasks: [{name: ps, replicas: 1, template: POD(0)}, {name: work, replicas: 2, template: POD(8))",
                  more);
  };
  CHECK(Outline(PodsOf(job("}]")), "volcano.sh/", {"job-name", "task-spec", "task-index"}) ==
        "v-ps-0 Job/v v ps 0\nv-work-0 Job/v v work 0\nv-work-1 Job/v v work 1\n");
  CheckYamlHolds(YamlNodes(1) +
                 job("}]\n---\nsteps: [settle, assert: {job: v, waiting: 3, reason: NeverFits}]"));
  CheckYamlHolds(YamlNodes(1) + job(R"(, dependsOn: {name: [ps]}}]
  minAvailable: 1
---
steps: [assert: {pods: 1}, settle, assert: {bound: 2, waiting: 1}, delete: {job: v}, advance: 10m,
        assert: {leftovers: 0}])"));
}

std::string Serving(std::string_view kind, int replicas, int gpus, std::string_view more = "") {
  return Concat("kind: ", kind, "\nmetadata: {name: w}\nspec: {replicas: ", replicas, ", ", more,
                "template: POD(", gpus, ")}\n---\n");
}

TEST_CASE("A changed Deployment rolls within its limits") {
  const std::string running = YamlNodes(2) + Serving("Deployment", 2, 8) + "settle: true\n---\n";
  CHECK_THAT(CheckYamlHolds(running + Serving("Deployment", 2, 7) +
                            "steps: [settle, assert: {deployment: w, bound: 2, waiting: 1}]"),
             ContainsSubstring("default/w  1       the rollout goes on once w-2 runs"));
  for (const std::string strategy :
       {"{type: Recreate}", "{rollingUpdate: {maxUnavailable: 50%}}"}) {
    CheckYamlHolds(running + Serving("Deployment", 2, 7, Concat("strategy: ", strategy, ", ")) +
                   "steps: [settle, assert: {pods: 2, bound: 2}, assert: {pod: w-2, bound: 1}, "
                   "assert: {pod: w-3, bound: 1}]");
  }
  CheckYamlHolds(running + Serving("Deployment", 2, 8) +
                 "steps: [settle, assert: {pods: 2}, assert: {pod: w-0, bound: 1}]");

  const Json rolled =
      PodsOf(Serving("Deployment", 3, 8) + "settle: true\n---\n" + Serving("Deployment", 3, 7));
  CHECK(std::regex_replace(Outline(rolled, "", {"pod-template-hash"}),
                           std::regex(R"(-(\w{10}) \1)"),
                           "") == "w-3 ReplicaSet/w\nw-4 ReplicaSet/w\nw-5 ReplicaSet/w\n");
}

TEST_CASE("A StatefulSet starts in order, keeps its names, and rolls from the last") {
  CHECK_THAT(CheckYamlHolds(YamlNodes(1) + Serving("StatefulSet", 4, 8) + R"(
steps:
  - settle
  - assert: {bound: 1, waiting: 1}
  - delete: {pod: w-0, grace: 30s}
  - advance: 20s
  - assert: {pods: 2}
  - advance: 20s
  - assert: {pod: w-0, pods: 1}
)"),
             ContainsSubstring("2       not created until w-"));
  CheckYamlHolds(YamlNodes(3) + Serving("StatefulSet", 3, 8) + "settle: true\n---\n" +
                 Serving("StatefulSet", 3, 9) +
                 "steps: [settle, assert: {bound: 2}, assert: {pod: w-2, waiting: 1}]");
}

TEST_CASE("A workload that cannot be modelled is an error") {
  const std::string unknown = "makes pods in a way that is not modelled";
  for (const auto& [yaml, cause] : std::vector<std::pair<std::string, std::string>>{
           {"kind: DaemonSet\nspec: {template: POD(0)}", unknown},
           {"kind: CronJob\nspec: {jobTemplate: {spec: {template: POD(1)}}}", unknown},
           {"kind: SparkApplication\nspec: {executor: {instances: 4}}", unknown},
           {"kind: Model\nspec: {resources: {limits: {nvidia.com/gpu: 8}}}", unknown},
           {"apiVersion: serving.knative.dev/v1\nkind: Service\nspec: {template: POD(1)}", unknown},
           {"apiVersion: example.com/v1\nkind: Deployment\nspec: {template: POD(1)}", unknown},
           {"kind: PytorchJob", "must be spelt PyTorchJob"},
           {"kind: PyTorchJob\nspec: {tfReplicaSpecs: {}}", "spec.pytorchReplicaSpecs: is missing"},
           {"kind: JAXJob\nspec: {jaxReplicaSpecs: {Worker: {replica: 8}}}",
            "Worker.replica: unknown field"},
           {"kind: TrainJob\nspec: {runtimeRef: {name: ours}}",
            "kubectl get clustertrainingruntime ours"},
           {"kind: TrainJob\nspec: {runtimeRef: {name: torch-distributed}, trainer: "
            "{resourcesPerNode: {gpu: 1}}}",
            "resources.gpu: unknown field"},
           {"kind: JobSet\nspec: {replicatedJobs: [&a {name: a, template: {spec: {template: "
            "POD(1)}}}, *a]}",
            "both named x-a-0"},
           {"kind: LeaderWorkerSet\nspec: {replicas: 9999, leaderWorkerTemplate: {size: 99, "
            "workerTemplate: POD(1)}}",
            "may have 500000 pods"},
       }) {
    const Ran ran = SimulateYaml(YamlNodes(1) + "metadata: {name: x}\n" + WithTemplates(yaml));
    CHECK(ran.exit_code == 2);
    CHECK_THAT(ran.err, ContainsSubstring(cause));
  }
}

TEST_CASE("The other objects of a Helm chart are passed over") {
  const std::string out = CheckYamlHolds(YamlNodes(1) + Serving("Deployment", 1, 1) + R"(
# Source: chart/templates/empty.yaml
---
{apiVersion: v1, kind: Service, metadata: {name: w}, spec: {ports: [{port: 80}]}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: w}, data: {replicas: "2"}}
---
{apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: w}, spec: {}}
---
{apiVersion: v1, kind: Pod, metadata: {name: t, annotations: {helm.sh/hook: test}}, spec: {containers: [{}]}}
---
steps: [settle, assert: {pods: 1, bound: 1}]
)");
  CHECK(!out.contains("note:"));
}

}  // namespace
}  // namespace muster::test
