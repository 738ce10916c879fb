// Kubeflow Trainer's TrainJob: the JobSet of a runtime, with the job's changes.
#include "base/containers.h"
#include "kube/fields.h"
#include "sim/workloads/json_merge.h"
#include "sim/workloads/operators.h"

namespace muster::sim {
namespace {

using json::Reader;

struct TrainJobSpec {
  Symbol runtime;
  bool runtime_is_namespaced = false;
  std::optional<std::int32_t> nodes;
  std::string resources;
  Labels annotations;                                     // For the JobSet.
  std::vector<std::pair<Symbol, std::string>> overrides;  // Of one replicated job's pod template.
  std::vector<std::string> patches;                       // Of the runtime's template.
};

// What matters of the runtimes that are installed with Kubeflow Trainer.
std::string_view StockRuntime(std::string_view name) {
  if (name == "torch-distributed" || name == "jax-distributed" || name == "xgboost-distributed") {
    return R"({"mlPolicy":{},"template":{"spec":{"replicatedJobs":[{"name":"node","template":{
      "metadata":{"labels":{"trainer.kubeflow.org/trainjob-ancestor-step":"trainer"}},
      "spec":{"template":{"spec":{"containers":[{"name":"node"}]}}}}}]}}})";
  }
  if (name != "deepspeed-distributed" && name != "mlx-distributed") return {};
  return R"({"mlPolicy":{"mpi":{"runLauncherAsNode":true}},"template":{"spec":{"replicatedJobs":[
    {"name":"node","template":{"spec":{"template":{"spec":{"containers":[{"name":"node"}]}}}}},
    {"name":"launcher","dependsOn":[{"name":"node","status":"Ready"}],"template":{
      "metadata":{"labels":{"trainer.kubeflow.org/trainjob-ancestor-step":"trainer"}},
      "spec":{"template":{"spec":{"containers":[{"name":"node"}]}}}}}]}}})";
}

// The text of the value at that path, or nothing.
std::string_view At(std::string_view value, std::initializer_list<std::string_view> path) {
  for (const std::string_view key : path) {
    Reader in(std::exchange(value, {}));
    in.Member(key, [&] { value = in.Skip(); });
  }
  return value;
}

// A runtime's template, as it is changed.
class JobSetTemplate {
 public:
  explicit JobSetTemplate(std::string_view text) : text_(text) {
    Reader in(At(text, {"spec", "replicatedJobs"}));
    in.Array([&] {
      const std::string_view job = in.Skip();
      const std::string_view step = At(
          job, {"template", "metadata", "labels", "trainer.kubeflow.org/trainjob-ancestor-step"});
      jobs_.emplace_back(Reader(At(job, {"name"})).String());
      if (step == R"("trainer")") trainer_ = jobs_.back();
    });
  }

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] const Symbol& trainer() const { return trainer_; }
  [[nodiscard]] bool Has(const Symbol& job) const { return std::ranges::count(jobs_, job) != 0; }

  void Patch(std::string_view patch) { text_ = MergeJson(text_, patch); }
  // Does nothing if there is no such replicated job.
  void PatchJob(const Symbol& job, std::string_view members) {
    if (Has(job))
      Patch(Concat(R"({"spec":{"replicatedJobs":[{"name":")", job, "\",", members, "}]}}"));
  }
  void PatchPods(const Symbol& job, std::string_view patch) {
    PatchJob(job, Concat(R"("template":{"spec":{"template":)", patch, "}}"));
  }
  void SetPods(const Symbol& job, std::int32_t pods) {
    PatchJob(job, Concat(R"("template":{"spec":{"parallelism":)", pods, R"(,"completions":)", pods,
                         "}}"));
  }

 private:
  std::string text_;
  std::vector<Symbol> jobs_;
  Symbol trainer_;
};

// With MPI the trainer is the launcher, which may count as one of the nodes.
void SetNodes(JobSetTemplate& jobset, const TrainJobSpec& spec, std::string_view policy) {
  const Symbol node("node");
  const bool uses_mpi = !At(policy, {"mpi"}).empty();
  const bool launcher_is_node = At(policy, {"mpi", "runLauncherAsNode"}) == "true";
  const std::int32_t usual = ParseInteger<std::int32_t>(At(policy, {"numNodes"})).value_or(1);
  jobset.PatchJob(jobset.trainer(), R"("replicas":1)");
  if (!uses_mpi && (spec.nodes || !policy.empty()))
    jobset.SetPods(jobset.trainer(), spec.nodes.value_or(usual));
  if (uses_mpi) jobset.SetPods(jobset.trainer(), usual);
  if (uses_mpi && spec.nodes)
    jobset.SetPods(node, launcher_is_node ? std::max(*spec.nodes - 1, 1) : *spec.nodes);

  if (spec.resources.empty()) return;
  const std::string patch =
      Concat(R"({"spec":{"containers":[{"name":"node","resources":)", spec.resources, "}]}}");
  jobset.PatchPods(jobset.trainer(), patch);
  if (launcher_is_node) jobset.PatchPods(node, patch);
}

Result<Parts> MakeJobSet(std::string_view text, const TrainJobSpec& spec, Workload jobset) {
  Findings findings;
  Reader in(text);
  jobset.make = nullptr;
  jobset.meta.annotations = spec.annotations;
  in.Object([&](std::string_view key) {
    if (key == "spec") ReadJobSet({in, jobset, findings});
    if (key != "metadata") return;
    for (const auto& [name, value] : ReadMetadata(in, findings).annotations)
      jobset.meta.annotations.Set(name, value);
  });
  in.Require(jobset.make != nullptr, "spec");
  if (in.failed()) {
    return Refuse(ErrorCode::kInvalidField,
                  Concat("the template of the runtime ", spec.runtime,
                         ", with the job's changes: ", in.error().Message()));
  }
  auto parts = jobset.make(jobset);
  if (parts)
    parts->remarks.insert(parts->remarks.end(), findings.remarks.begin(), findings.remarks.end());
  return parts;
}

Result<Parts> MakeTrainJobParts(const TrainJobSpec& spec,
                                const std::shared_ptr<const TrainingRuntimes>& runtimes,
                                const Workload& job) {
  const ObjectName name{spec.runtime_is_namespaced ? job.meta.name.ns : Symbol(), spec.runtime};
  const std::string* given = Find(*runtimes, name);
  const std::string_view runtime = given != nullptr  ? *given
                                   : name.ns.empty() ? StockRuntime(name.name)
                                                     : "";
  if (runtime.empty()) {
    return Refuse(
        ErrorCode::kNotFound,
        Concat("the input lacks the TrainJob's runtime; add the output of `kubectl get ",
               name.ns.empty() ? "cluster" : "", "trainingruntime ", name.name, " -o yaml`"));
  }
  JobSetTemplate jobset(At(runtime, {"template"}));
  for (const auto& [target, patch] : spec.overrides) {
    if (!jobset.Has(target))
      return Refuse(ErrorCode::kNotFound,
                    Concat("the runtime ", name.name, " has no job ", target));
    jobset.PatchPods(target, patch);
  }
  for (const std::string& patch : spec.patches) jobset.Patch(patch);
  SetNodes(jobset, spec, At(runtime, {"mlPolicy"}));

  auto parts = MakeJobSet(jobset.text(), spec, job);
  if (parts && given == nullptr)
    parts->remarks.push_back(
        Concat("the runtime ", name.name, " is taken to be as Kubeflow ships it"));
  if (parts && !At(runtime, {"podGroupPolicy"}).empty())
    parts->remarks.emplace_back("the runtime's podGroupPolicy is not modelled");
  return parts;
}

// The earlier form has the members of a pod's spec, and the later a whole template.
void ReadOverride(Reader& in, bool is_template, TrainJobSpec& spec) {
  std::vector<Symbol> targets;
  const auto read_target = [&] { in.Member("name", [&] { targets.push_back(ReadName(in)); }); };
  const std::string patch = json::ObjectText([&](json::Writer& out) {
    in.Object([&](std::string_view key) {
      if (key == "targetJobs") in.Array(read_target);
      else out.Key(key).Raw(in.Skip());
    });
  });
  for (const Symbol& target : targets)
    spec.overrides.emplace_back(target, is_template ? patch : Concat(R"({"spec":)", patch, "}"));
}

}  // namespace

void ReadTrainJob(const SpecContext& context) {
  Reader& in = context.in;
  TrainJobSpec spec;
  const auto read_reference = [&](std::string_view key) {
    if (key == "name") spec.runtime = ReadName(in);
    else if (key == "kind") spec.runtime_is_namespaced = in.String() == "TrainingRuntime";
  };
  const auto read_trainer = [&](std::string_view key) {
    if (key == "numNodes") spec.nodes = ReadReplicas(in);
    else if (key == "resourcesPerNode") spec.resources = in.Skip();
  };
  const auto read_patch = [&] {
    const std::string_view patch = At(in.Skip(), {"trainingRuntimeSpec", "template"});
    if (!patch.empty()) spec.patches.emplace_back(patch);
  };
  in.Object([&](std::string_view key) {
    if (key == "runtimeRef") in.Object(read_reference);
    else if (key == "trainer") in.Object(read_trainer);
    else if (key == "suspend") context.workload.is_suspended = in.Bool();
    else if (key == "annotations") spec.annotations = ReadLabels(in);
    else if (key == "runtimePatches") in.Array(read_patch);
    else if (key == "podSpecOverrides" || key == "podTemplateOverrides")
      in.Array([&] { ReadOverride(in, key == "podTemplateOverrides", spec); });
  });
  in.Require(!spec.runtime.empty(), "runtimeRef.name");
  context.workload.sources = {ApiResource::kJobs};
  context.workload.make = std::bind_front(MakeTrainJobParts, std::move(spec), context.runtimes);
}

}  // namespace muster::sim
