#include "sim/workloads/kinds.h"

#include <algorithm>
#include <array>

namespace muster::sim {
namespace {

using json::Reader;

struct Kind {
  std::string_view name;
  std::string_view api_version;  // For a manifest that gives none. Only its group must match.
  void (*read_spec)(const SpecContext&);
  // Its pods are those of a workload that it makes, under a name or a UID that only a cluster
  // knows.
  bool wraps = false;
};

constexpr auto kKinds = std::to_array<Kind>({
    {"Job", "batch/v1", ReadJob},
    {"Deployment", "apps/v1", ReadDeployment},
    {"ReplicaSet", "apps/v1", ReadReplicaSet},
    {"StatefulSet", "apps/v1", ReadStatefulSet},
    {"JobSet", "jobset.x-k8s.io/v1alpha2", ReadJobSet},
    {"PyTorchJob", "kubeflow.org/v1", ReadKubeflowJob},
    {"TFJob", "kubeflow.org/v1", ReadKubeflowJob},
    {"XGBoostJob", "kubeflow.org/v1", ReadKubeflowJob},
    {"PaddleJob", "kubeflow.org/v1", ReadKubeflowJob},
    {"JAXJob", "kubeflow.org/v1", ReadKubeflowJob},
    {"MPIJob", "kubeflow.org/v2beta1", ReadKubeflowJob},
    {"TrainJob", "trainer.kubeflow.org/v1alpha1", ReadTrainJob, true},
    {"LeaderWorkerSet", "leaderworkerset.x-k8s.io/v1", ReadLeaderWorkerSet},
    {"RayCluster", "ray.io/v1", ReadRayCluster},
    {"RayJob", "ray.io/v1", ReadRayJob, true},
    {"RayService", "ray.io/v1", ReadRayService, true},
    {"Job", "batch.volcano.sh/v1alpha1", ReadVolcanoJob},
});

constexpr auto kIrrelevantKinds =
    Names("APIService", "Certificate", "ClusterIssuer", "ClusterRole", "ClusterRoleBinding",
          "ConfigMap", "ControllerRevision", "CustomResourceDefinition", "EndpointSlice",
          "Endpoints", "Event", "ExternalSecret", "Gateway", "HTTPRoute", "Ingress", "IngressClass",
          "Issuer", "Lease", "MutatingWebhookConfiguration", "Namespace", "NetworkPolicy",
          "PodMonitor", "PodTemplate", "PrometheusRule", "Role", "RoleBinding", "Secret", "Service",
          "ServiceAccount", "ServiceMonitor", "ValidatingWebhookConfiguration");
// They make no pods, but may look as if they did.
constexpr auto kPolicyKinds = Names("ClusterPolicy", "ClusterQueue", "LimitRange", "NodePool",
                                    "Policy", "Queue", "ResourceQuota", "ScaledObject");
// They make pods, but need not show a template.
constexpr auto kOtherWorkloadKinds =
    Names("CronWorkflow", "FlinkDeployment", "InferenceService", "JobFlow", "LLMInferenceService",
          "PipelineRun", "ScheduledSparkApplication", "SparkApplication", "TaskRun",
          "VirtualMachine", "Workflow");

bool IsOneOf(std::string_view text, const auto& texts) {
  return std::ranges::count(texts, text) != 0;
}

// An object that is passed over for a slip in its kind would change the answer.
void RefuseMisspeltKind(Reader& in, std::string_view kind) {
  const auto refuse = [&](std::string_view known) {
    if (kind != known && LettersOf(kind) == LettersOf(known))
      in.Fail(Concat(Quote(kind), " must be spelt ", known), "kind");
  };
  for (const std::string_view known : {"Pod", "Node"}) refuse(known);
  for (const Kind& known : kKinds) refuse(known.name);
}

// Whether a value has containers, a number of replicas or a request for GPUs anywhere in it.
// NOLINTNEXTLINE(misc-no-recursion): it has been skipped once, so it is not nested deeply.
bool DescribesPods(Reader& in) {
  bool found = false;
  const char first = in.Peek();
  if (first == '[')
    in.Array([&] { found = DescribesPods(in) || found; });  // NOLINT(misc-no-recursion)
  if (first != '{') return found;
  in.Object([&](std::string_view key) {  // NOLINT(misc-no-recursion)
    found = found || (key == "containers" && in.Peek() == '[') ||
            (key == "replicas" && IsDigit(in.Peek())) || key.ends_with("/gpu") || DescribesPods(in);
  });
  return found;
}

void PassOver(Reader& in, std::string_view kind, std::string_view api_version, Findings& findings) {
  RefuseMisspeltKind(in, kind);
  Reader whole = in.Fork();
  const std::string_view text = whole.Skip();
  bool is_listed = false;
  bool makes_pods = IsOneOf(kind, kOtherWorkloadKinds);
  Reader ahead(text);
  ahead.Object([&](std::string_view key) {
    if (key == "metadata") ahead.Member("uid", [&] { is_listed = true; });
    else if (key == "spec") makes_pods = DescribesPods(ahead) || makes_pods;
  });
  // Knative's Service has a template.
  const bool is_irrelevant = IsOneOf(kind, kIrrelevantKinds) && !api_version.contains("knative");
  const std::string what =
      Concat("the kind ", Quote(kind), api_version.empty() ? "" : " of ", api_version);
  if (makes_pods && !is_listed && !is_irrelevant && !IsOneOf(kind, kPolicyKinds))
    return in.Fail(what +
                   " makes pods in a way that is not modelled; give its pods, or a Job like it");
  in.Skip();
  if (!is_irrelevant && !(makes_pods && is_listed)) findings.NotModelled(what);
}

// The kinds say in four ways that they will make no more pods.
void ReadStatus(Reader& in, Workload& workload) {
  constexpr auto kEndings =
      Names("Aborted", "Complete", "Completed", "Failed", "Succeeded", "Terminated");
  const auto read_condition = [&] {
    bool is_ending = false;
    bool holds = false;
    in.Object([&](std::string_view key) {
      if (key == "type") is_ending = IsOneOf(in.String(), kEndings);
      else if (key == "status") holds = in.String() == "True";
    });
    workload.has_ended |= is_ending && holds;
  };
  const auto read_phase = [&] { workload.has_ended |= IsOneOf(in.String(), kEndings); };
  in.Object([&](std::string_view key) {
    if (key == "conditions") in.Array(read_condition);
    else if (key == "state" && in.Peek() == '{') in.Member("phase", read_phase);
    else if (key == "jobDeploymentStatus") read_phase();
    else if (key == "succeeded" && workload.api_version == "batch/v1")
      workload.succeeded = in.Int32(0);
  });
}

}  // namespace

std::optional<Workload> WorkloadReader::Read(Reader& in, std::string_view kind,
                                             std::string_view api_version, Findings& findings) {
  if (kind == "TrainingRuntime" || kind == "ClusterTrainingRuntime") {
    ReadRuntime(in, kind == "TrainingRuntime", findings);
    return std::nullopt;
  }
  const auto known = std::ranges::find_if(kKinds, [&](const Kind& each) {
    const std::string_view group = ApiGroupOf(api_version);
    return each.name == kind && (group.empty() || group == ApiGroupOf(each.api_version));
  });
  if (known == kKinds.end()) {
    PassOver(in, kind, api_version, findings);
    return std::nullopt;
  }

  Workload workload{Symbol(api_version.contains('/') ? api_version : known->api_version),
                    Symbol(kind)};
  workload.meta = ReadObject(in, findings, /*may_generate_name=*/true, [&](std::string_view key) {
    if (key == "spec") known->read_spec({in, workload, findings, runtimes_});
    else if (key == "status") ReadStatus(in, workload);
  });
  in.Require(workload.make != nullptr, "spec");
  workload.is_listed = !workload.meta.uid.empty();
  if (!workload.is_listed) {
    if (workload.is_suspended)
      findings.remarks.push_back(Concat("a suspended ", kind, " is run as if it were resumed"));
    return workload;
  }
  findings.remarks.clear();
  if (!workload.has_ended && !workload.is_suspended && workload.meta.deleted == 0 && !known->wraps)
    return workload;
  findings.remarks = {Concat("a ", kind, " from a cluster creates no pods",
                             known->wraps ? "" : " if it has ended or is suspended",
                             "; without metadata.uid it would be a new one")};
  return std::nullopt;
}

void WorkloadReader::ReadRuntime(Reader& in, bool is_namespaced, Findings& findings) {
  std::string_view spec;
  ObjectName name =
      ReadObject(in, findings, /*may_generate_name=*/false, [&](std::string_view key) {
        if (key == "spec") spec = in.Skip();
      }).name;
  in.Require(!spec.empty(), "spec");
  if (!is_namespaced) name.ns = {};
  (*runtimes_)[name] = spec;
}

bool ReplacesPods(std::string_view kind) {
  return kind == "ReplicationController" || std::ranges::count(kKinds, kind, &Kind::name) != 0;
}

}  // namespace muster::sim
