// What-ifs on a cluster as kubectl printed it.
#include <catch2/matchers/catch_matchers_string.hpp>

#include "scenarios/simulate.h"

namespace muster::test {
namespace {

using Catch::Matchers::ContainsSubstring;

struct Running {
  std::string owner;  // KIND/NAME, or empty.
  std::string labels;
  std::string metadata;

  // A pod of 8 GPUs.
  [[nodiscard]] std::string On(std::string_view node, std::string_view name) const {
    const std::size_t slash = owner.find('/');
    const std::string references =
        owner.empty() ? ""
                      : Concat("{apiVersion: batch/v1, kind: ", owner.substr(0, slash),
                               ", name: ", owner.substr(slash + 1), ", uid: u-",
                               owner.substr(slash + 1), ", controller: true}");
    return Concat("kind: Pod\nmetadata: {", metadata, "name: ", name, ", uid: u-", name,
                  ", labels: {", labels, "}, ownerReferences: [", references,
                  "]}\nspec: {schedulerName: muster, nodeName: ", node,
                  ", containers: [{resources: {limits: {nvidia.com/gpu: 8}}}]}\n---\n");
  }
};

const std::string kGangOfTwo = "annotations: {muster.sched/min-count: '2'}, ";
const Running kOfJob{"Job/j", "", kGangOfTwo + "generateName: j-, "};
const std::string kPodsOfJob = kOfJob.On("n1", "j-abcde") + kOfJob.On("n2", "j-fghij");

std::string ListedJob(std::string_view more = "") {
  return Concat("kind: Job\nmetadata: {name: j, uid: u-j}\nspec: {parallelism: 2, completions: 2, ",
                "template: POD(8, 2)}\n", more, "\n---\n");
}

TEST_CASE("A Job and its pods count once, in either order, and the Job replaces one that goes") {
  for (const std::string& snapshot :
       {ListedJob() + kPodsOfJob, kPodsOfJob + ListedJob(), kPodsOfJob}) {
    const std::string out = CheckYamlHolds(YamlNodes(3) + snapshot + R"(
steps:
  - settle
  - assert: {pods: 2}
  - delete: {node: n1}
  - settle
  - assert: {job: j, pods: 2, bound: 2, reason: Complete}
  - assert: {node: n3, bound: 1}
)");
    CHECK(!out.contains("note:"));
  }
}

TEST_CASE("A listed Job makes the pods that it lacks, unless they have succeeded") {
  CheckYamlHolds(YamlNodes(1) + ListedJob() + "steps: [settle, assert: {waiting: 2}]");
  CheckYamlHolds(YamlNodes(2) + ListedJob("status: {succeeded: 1}") +
                 "steps: [settle, assert: {pods: 1, bound: 1}]");
  CHECK_THAT(CheckYamlHolds(YamlNodes(2) +
                            ListedJob("status: {conditions: [{type: Failed, status: 'True'}]}") +
                            "steps: [settle, assert: {pods: 0}]"),
             ContainsSubstring("creates no pods if it has ended"));
}

const Running kOfDeployment{"ReplicaSet/w-abc", "pod-template-hash: abc, app: w"};
const std::string kPodsOfDeployment =
    kOfDeployment.On("n1", "w-abc-1") + kOfDeployment.On("n2", "w-abc-2");

TEST_CASE("All that kubectl lists of a Deployment counts once") {
  CheckYamlHolds(YamlNodes(3) + kPodsOfDeployment + R"(
kind: ReplicaSet
metadata: {name: w-abc, uid: u-w-abc, ownerReferences: [{kind: Deployment, name: w, uid: u-w, controller: true}]}
spec: {replicas: 2, template: POD(8)}
---
kind: Deployment
metadata: {name: w, uid: u-w}
spec: {replicas: 2, template: POD(8)}
---
kind: DaemonSet
metadata: {name: d, uid: u-d}
spec: {template: POD(0)}
---
steps: [settle, assert: {pods: 2}, assert: {pod: w-abc-1, bound: 1}, delete: {node: n1}, settle,
        assert: {deployment: w, pods: 2, bound: 2}]
)");
}

TEST_CASE("A manifest rolls the Deployment whose pods are in the snapshot") {
  const std::string changed =
      "kind: Deployment\nmetadata: {name: w}\nspec: {replicas: 2, template: POD(7)}\n---\n";
  CHECK_THAT(CheckYamlHolds(YamlNodes(2) + kPodsOfDeployment + changed +
                            "steps: [settle, assert: {bound: 2, waiting: 1}]"),
             ContainsSubstring("this Deployment has pods already"));
  CheckYamlHolds(
      YamlNodes(3) + kPodsOfDeployment + changed +
      "steps: [settle, assert: {bound: 2, waiting: 0}, assert: {selector: app, pods: 0}]");
}

TEST_CASE("A listed JobSet's replacement joins the gang of its survivors") {
  const Running member{"Job/s-a-0",
                       "jobset.sigs.k8s.io/jobset-name: s, jobset.sigs.k8s.io/jobset-uid: u-s, "
                       "jobset.sigs.k8s.io/restart-attempt: '3'",
                       kGangOfTwo};
  CheckYamlHolds(YamlNodes(3) + member.On("n1", "x") + member.On("n2", "z") + R"(
kind: JobSet
metadata: {name: s, uid: u-s}
spec: {replicatedJobs: [{name: a, template: {spec: {parallelism: 2, template: POD(8, 2)}}}]}
---
steps: [settle, drain: n1, settle, assert: {workload: s, pods: 2, bound: 2, reason: Complete}]
)");
}

TEST_CASE("A gang whose pods nobody makes again is listed as broken") {
  const Running bare{"", "muster.sched/group: g", kGangOfTwo};
  const std::string snapshot = YamlNodes(3) + bare.On("n1", "a") + bare.On("n2", "b");
  CHECK(!CheckYamlHolds(snapshot).contains("BROKEN"));
  const std::string out = CheckYamlHolds(snapshot + "delete: {node: n1}");
  CHECK_THAT(out, ContainsSubstring("default/g: 1 pod lost, which no known owner makes again"));
  CHECK_THAT(
      out, ContainsSubstring("BROKEN     WHY\ndefault/g  ") && ContainsSubstring("1 of 2 created"));
  CHECK_THAT(CheckYamlHolds(snapshot + "drain: {nodeSelector: {pool: a}}"),
             ContainsSubstring("default/g  it has lost all its pods"));
}

TEST_CASE("A cordon keeps new pods off, and a drain moves all but a DaemonSet's") {
  const Running set{"StatefulSet/s", "", "generateName: s-, "};
  CheckYamlHolds(YamlNodes(3) + set.On("n1", "s-0") + Running{"DaemonSet/d"}.On("n2", "d") + R"(
steps:
  - cordon: n3
  - drain: {node: n1, grace: 30s}
  - drain: n2
  - advance: 20s
  - assert: {bound: 2, waiting: 0}
  - advance: 20s
  - assert: {pod: s-0, waiting: 1}
  - uncordon: {node: n3}
  - settle
  - assert: {pod: s-0, boundTo: n3}
  - delete: {node: n2}
  - settle
  - assert: {pods: 1}
)");
}

TEST_CASE("Steps select by label, and a snapshot's pod that a step deletes stays away") {
  const std::string snapshot =
      YamlNodes(3) + kPodsOfDeployment + Running{"", "app: other"}.On("n3", "o");
  CheckYamlHolds(snapshot + R"(
steps:
  - assert: {selector: {app: w}, pods: 2}
  - assert: {selector: "app, !pod-template-hash", boundTo: n3}
  - assert: {nodeSelector: "pool==a,kubernetes.io/hostname!=n1", pods: 2}
  - delete: {selector: app=w}
  - settle
  - assert: {pods: 1}
)");
  for (const auto& [step, cause] : std::vector<std::pair<std::string, std::string>>{
           {"drain: {nodeSelector: pool=b}", "there is no node with pool=b"},
           {"cordon: {pod: o}", "needs one of node, nodeSelector"},
           {"delete: {selector: {}}", "is not a selector"},
           {"delete: {selector: 'app in (w)'}", "is not a selector"}}) {
    CHECK_THAT(SimulateYaml(snapshot + step).err, ContainsSubstring(cause));
  }
}

}  // namespace
}  // namespace muster::test
