#include "sim/fit/candidate.h"

#include "sim/scenario/simulation.h"
#include "sim/workloads/json_merge.h"

namespace muster::sim {
namespace {

template <typename... Kinds>
bool IsOneOf(const Action& action) {
  return (std::holds_alternative<Kinds>(action) || ...);
}

// Adds what the model leaves out, and the module reads.
void CompleteSpec(Pod& pod, const PriorityClass* priority) {
  PodSpec spec = *pod.spec;
  const std::string more = json::ObjectText([&](json::Writer& out) {
    if (!spec.volumes.empty()) out.Key("volumes").Raw(spec.volumes);
    if (priority != nullptr && priority->never_preempts) out.Field("preemptionPolicy", "Never");
  });
  spec.json = Symbol(MergeJson(spec.json, more));
  pod.spec = std::make_shared<const PodSpec>(std::move(spec));
}

}  // namespace

std::expected<Candidate, std::string> MakeCandidate(Scenario manifests) {
  Candidate candidate;
  for (const auto& [place, action] : manifests.steps) {
    if (!IsOneOf<Pod, Workload, GroupDocument, PriorityClass, Settings>(action)) {
      return std::unexpected(
          Concat(place.ToString(), ": nodes and steps are for `muster simulate`"));
    }
    if (const auto* priority = std::get_if<PriorityClass>(&action)) {
      candidate.priority_classes[priority->name] = *priority;
      if (priority->is_default) candidate.priority_classes[{}] = *priority;
    }
  }

  // With no node, nothing runs, so these are the pods that a real scheduler would first meet.
  Simulation simulation(manifests, {});
  if (const auto ran = simulation.RunAll(manifests.steps); !ran)
    return std::unexpected(ran.error());
  simulation.Settle();
  const Model& model = simulation.model();
  candidate.notes = simulation.notes();
  for (const auto& [name, pod] : model.server.pods()) {
    CompleteSpec(candidate.pods.emplace_back(pod),
                 Find(candidate.priority_classes, pod.spec->priority_class));
    // The module knows more than the model does. Doubts tells of the rest.
    for (const Symbol& field : pod.spec->unmodelled)
      candidate.notes.Withdraw(Findings::RemarkOn(field));
  }
  for (const auto& [name, group] : model.server.groups()) {
    if (group.resource != ApiResource::kJobs) candidate.groups.push_back(group);
  }
  for (const auto& [workload, pods, why] : model.controllers.AllUncreated())
    candidate.later.push_back(Concat(CountOf(pods, "pod"), " of ", workload.ToString(), ": ", why));

  if (!candidate.pods.empty()) return candidate;
  return std::unexpected(candidate.later.empty()
                             ? "the manifests make no pod"
                             : "no pod is made yet; " + candidate.later.front());
}

}  // namespace muster::sim
