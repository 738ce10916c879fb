// The kinds of Kubeflow's training operator, version 1, and the MPIJob of its MPI operator.
#include "sim/workloads/operators.h"

namespace muster::sim {
namespace {

using json::Reader;

constexpr std::string_view kReplicaIndex = "training.kubeflow.org/replica-index";
constexpr std::string_view kRole = "training.kubeflow.org/job-role";

struct KubeflowSpec {
  std::vector<PodSet> sets;  // Their stage is the replica type, in lower case.
  bool launcher_waits = false;
  bool launcher_works = false;

  [[nodiscard]] const PodSet* Find(std::string_view type) const {
    const auto found =
        std::ranges::find_if(sets, [&](const PodSet& set) { return set.stage == type; });
    return found != sets.end() ? &*found : nullptr;
  }
};

// Such as "pytorchReplicaSpecs".
std::string FieldOf(std::string_view kind) {
  kind.remove_suffix(std::string_view("Job").size());
  return Concat(kind == "XGBoost" ? "xgb" : LowerCase(kind), "ReplicaSpecs");
}

PodSet ReadReplicaSpec(Reader& in, std::string_view type, const Workload& job, Findings& findings) {
  PodSet set{.has_stable_names = true, .stage = Symbol(LowerCase(type))};
  if (!IsDnsLabel(set.stage)) in.Fail("is not a type of replica");
  if (job.kind == "MPIJob" && set.stage == "worker") set.replicas = 0;
  in.Object([&](std::string_view key) {
    if (key == "replicas") set.replicas = ReadReplicas(in);
    else if (key == "template") ReadTemplate(in, set, findings);
    else if (key != "restartPolicy") in.FailUnknownField();
  });
  RequireTemplate(in, set);
  set.ends = true;
  set.completions = set.replicas;
  return set;
}

void MarkIndex(Metadata& meta, std::int32_t index) {
  meta.labels.Set(Symbol(kReplicaIndex), Symbol(Concat(index)));
}

void MakeForMpiOperator(PodSet& set, const KubeflowSpec& spec, const Workload& job) {
  set.Label("training.kubeflow.org/operator-name", "mpi-operator");
  set.SelectBy(kRole, set.stage);
  if (set.stage != "launcher") {
    set.mark = [first = spec.launcher_works ? 1 : 0](Metadata& meta, std::int32_t slot) {
      MarkIndex(meta, first + slot);
    };
    return;
  }
  GiveToJob(set, Concat(job.meta.name.name, "-launcher"));
  set.has_stable_names = false;
  if (spec.launcher_works) set.Label(kReplicaIndex, "0");
  if (const PodSet* workers = spec.Find("worker"); workers != nullptr && spec.launcher_waits)
    set.after = {{workers->stage, workers->replicas}};
}

void MakeForTrainingOperator(PodSet& set, const KubeflowSpec& spec, const Workload& job) {
  set.Label("training.kubeflow.org/operator-name", LowerCase(job.kind) + "-controller");
  set.SelectBy("training.kubeflow.org/replica-type", set.stage);
  if (set.stage == "master" || set.stage == "chief" || set.stage == "launcher")
    set.Label(kRole, "master");
  const bool may_lead = job.kind == "PyTorchJob" || job.kind == "TFJob" || job.kind == "JAXJob";
  const bool first_leads = may_lead && set.stage == "worker" && spec.Find("master") == nullptr &&
                           spec.Find("chief") == nullptr;
  set.mark = [first_leads](Metadata& meta, std::int32_t slot) {
    MarkIndex(meta, slot);
    if (first_leads && slot == 0) meta.labels.Set(Symbol(kRole), Symbol("master"));
  };
  if (set.stage == "launcher")
    set.mark = [name = set.prefix](Metadata& meta, std::int32_t /*slot*/) {
      meta.name.name = name;
    };
}

Result<Parts> MakeKubeflowParts(const KubeflowSpec& spec, const Workload& job) {
  Parts parts{spec.sets};
  for (PodSet& set : parts.sets) {
    set.owner = job.AsOwner();
    set.prefix = Symbol(Concat(job.meta.name.name, "-", set.stage));
    set.Label("training.kubeflow.org/job-name", job.meta.name.name);
    if (job.api_version == "kubeflow.org/v1") MakeForTrainingOperator(set, spec, job);
    else MakeForMpiOperator(set, spec, job);
  }
  return parts;
}

}  // namespace

void ReadKubeflowJob(const SpecContext& context) {
  const auto& [in, job, findings, runtimes] = context;
  const std::string field = FieldOf(job.kind);
  KubeflowSpec spec;
  const auto read_replicas = [&](std::string_view type) {
    spec.sets.push_back(ReadReplicaSpec(in, type, job, findings));
  };
  const auto read_run_policy = [&](std::string_view key) {
    if (key == "suspend") job.is_suspended = in.Bool();
    else if (key == "schedulingPolicy") findings.NotModelled("the operator's own gang scheduling");
  };
  in.Object([&](std::string_view key) {
    if (key == field) in.Object(read_replicas);
    else if (key == "runPolicy") in.Object(read_run_policy);
    else if (key == "launcherCreationPolicy")
      spec.launcher_waits = in.String() == "WaitForWorkersReady";
    else if (key == "runLauncherAsWorker") spec.launcher_works = in.Bool();
  });
  in.Require(!spec.sets.empty(), field);
  if (job.kind == "MPIJob") job.sources = {ApiResource::kJobs};
  job.make = std::bind_front(MakeKubeflowParts, std::move(spec));
}

}  // namespace muster::sim
