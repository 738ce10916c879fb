// Volcano's Job: a PodGroup, and the pods of each task.
#include "kube/fields.h"
#include "sim/workloads/operators.h"

namespace muster::sim {
namespace {

using json::Reader;

struct Task {
  PodSet pods;  // Its stage is the task's name.
  std::int32_t minimum = 0;
};

struct VolcanoSpec {
  std::vector<Task> tasks;
  std::int64_t minimum = 0;
  Symbol scheduler;
  Symbol priority_class;
  Symbol queue{"default"};
  bool names_topology = false;
};

Task ReadTask(Reader& in, std::size_t number, Findings& findings) {
  PodSet set{.replicas = 0,
             .ends = true,
             .has_stable_names = true,
             .stage = Symbol(Concat("default", number))};
  std::optional<std::int32_t> minimum;
  const auto read_dependency = [&](std::string_view key) {
    if (key == "name") in.Array([&] { set.after.push_back({ReadName(in)}); });
    else if (key == "iteration") set.after_any = in.String() == "any";
  };
  in.Object([&](std::string_view key) {
    if (key == "name") set.stage = ReadName(in);
    else if (key == "replicas") set.replicas = ReadReplicas(in);
    else if (key == "minAvailable") minimum = ReadReplicas(in);
    else if (key == "template") ReadTemplate(in, set, findings);
    else if (key == "dependsOn") in.Object(read_dependency);
    else if (key == "partitionPolicy") findings.NotModelled("a task's partitionPolicy");
  });
  RequireTemplate(in, set);
  set.completions = set.replicas;
  return {set, minimum.value_or(set.replicas)};
}

// A task's pods are created once those that it depends on have their minimum running.
void ResolveDependencies(Reader& in, std::vector<Task>& tasks) {
  std::map<Symbol, std::int32_t> minimums;
  for (const Task& task : tasks) minimums[task.pods.stage] = task.minimum;
  for (Task& task : tasks) {
    for (Prerequisite& earlier : task.pods.after) {
      if (!minimums.contains(earlier.stage))
        in.Fail(Concat("there is no task ", earlier.stage, " to depend on"), "tasks");
      earlier.pods = minimums[earlier.stage];
    }
  }
}

GroupDocument PodGroupOf(const VolcanoSpec& spec, const Workload& job) {
  const std::string text = json::ObjectText([&](json::Writer& out) {
    out.Field("minMember", std::min<std::int64_t>(spec.minimum, kMostPods));
    out.Field("queue", spec.queue);
    out.Key("minTaskMember").Object([&] {
      for (const Task& task : spec.tasks) out.Field(task.pods.stage, task.minimum);
    });
    if (spec.names_topology) out.Key("networkTopology").Raw("{}");
  });
  constexpr std::size_t kLongestName = 63;
  const Symbol name(Concat(job.meta.name.name.view().substr(0, kLongestName), "-", job.meta.uid));
  return {ApiResource::kVolcanoPodGroups,
          Symbol("scheduling.volcano.sh/v1beta1"),
          {.name = {job.meta.name.ns, name},
           .labels = job.meta.labels,
           .annotations = job.meta.annotations},
          text};
}

Result<Parts> MakeVolcanoParts(const VolcanoSpec& spec, const Workload& job) {
  const GroupDocument group = PodGroupOf(spec, job);
  Parts parts{
      .pod_group = group,
      .remarks = {"Volcano creates a Job's pods only once its own scheduler has admitted the "
                  "PodGroup, which is taken to happen at once"}};
  for (const Task& task : spec.tasks) {
    PodSet& set = parts.sets.emplace_back(task.pods);
    set.owner = job.AsOwner();
    set.prefix = Symbol(Concat(job.meta.name.name, "-", set.stage));
    set.SelectBy("volcano.sh/task-spec", set.stage);
    set.Label("volcano.sh/job-name", job.meta.name.name);
    set.Label("volcano.sh/job-namespace", job.meta.name.ns);
    set.Label("volcano.sh/queue-name", spec.queue);
    set.Annotate("scheduling.k8s.io/group-name", group.meta.name.name);
    set.Annotate("volcano.sh/task-spec", set.stage);
    set.Annotate("volcano.sh/job-name", job.meta.name.name);
    set.Annotate("volcano.sh/queue-name", spec.queue);
    set.mark = [](Metadata& meta, std::int32_t slot) {
      for (Labels* labels : {&meta.labels, &meta.annotations})
        labels->Set(Symbol("volcano.sh/task-index"), Symbol(Concat(slot)));
    };
    if (set.pattern.scheduler.empty()) set.pattern.scheduler = spec.scheduler;
    PodSpec pod_spec = *set.pattern.spec;
    if (pod_spec.priority_class.empty()) pod_spec.priority_class = spec.priority_class;
    set.pattern.spec = std::make_shared<const PodSpec>(std::move(pod_spec));
  }
  return parts;
}

}  // namespace

void ReadVolcanoJob(const SpecContext& context) {
  const auto& [in, job, findings, runtimes] = context;
  VolcanoSpec spec;
  in.Object([&](std::string_view key) {
    if (key == "tasks")
      in.Array([&] { spec.tasks.push_back(ReadTask(in, spec.tasks.size(), findings)); });
    else if (key == "minAvailable") spec.minimum = ReadReplicas(in);
    else if (key == "schedulerName") spec.scheduler = ReadIdentifier(in);
    else if (key == "priorityClassName") spec.priority_class = ReadName(in);
    else if (key == "queue") spec.queue = ReadName(in);
    else if (key == "networkTopology") spec.names_topology = true;
    else if (key == "volumes") findings.NotModelled("spec.volumes");
  });
  in.Require(!spec.tasks.empty(), "tasks");
  ResolveDependencies(in, spec.tasks);
  if (spec.minimum == 0) {
    for (const Task& task : spec.tasks) spec.minimum += task.minimum;
  }
  job.sources = {ApiResource::kVolcanoPodGroups};
  job.make = std::bind_front(MakeVolcanoParts, std::move(spec));
}

}  // namespace muster::sim
