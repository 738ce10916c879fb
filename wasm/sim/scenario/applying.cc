// The steps that are objects.
#include <algorithm>
#include <set>

#include "protocol/duration.h"
#include "sim/scenario/simulation.h"
#include "sim/workloads/templates.h"

namespace muster::sim {
namespace {

// Muster reads the count from pods only, and would bind the pods one by one.
void CheckPlaceOfCount(const Workload& workload, Parts& parts) {
  constexpr std::string_view kCount = "muster.sched/min-count";
  const auto has_count = [&](const PodSet& set) {
    return set.pattern.meta.annotations.Find(kCount) != nullptr;
  };
  const auto has_label = [&](const PodSet& set) {
    return set.pattern.meta.labels.Find(kCount) != nullptr;
  };
  const bool misplaced = workload.meta.annotations.Find(kCount) != nullptr ||
                         std::ranges::any_of(parts.sets, has_label);
  if (misplaced && std::ranges::none_of(parts.sets, has_count))
    parts.remarks.push_back(
        Concat(kCount, " has no effect there: put it in the pod template's metadata.annotations"));
}

Status CheckNames(const Parts& parts) {
  std::set<Symbol> seen;
  for (const PodSet& set : parts.sets) {
    if (!seen.insert(set.Id()).second)
      return Refuse(ErrorCode::kInvalidField,
                    Concat("two of its parts are both named ", set.prefix));
    if (!IsDnsSubdomain(set.prefix))
      return Refuse(ErrorCode::kInvalidField,
                    Concat(Quote(set.prefix), " cannot start the name of a pod"));
  }
  return {};
}

}  // namespace

// A snapshot may lack the PriorityClass objects, but its pods show their values.
void Simulation::FillInDefaults(Pod& pod) {
  const Symbol& priority_class = pod.spec->priority_class;
  if (pod.priority && !priority_class.empty()) {
    priorities_.emplace(priority_class, PriorityClass{.value = *pod.priority,
                                                      .never_preempts = pod.spec->never_preempts});
  }
  if (!pod.priority) {
    const PriorityClass* known = Find(priorities_, priority_class);
    pod.priority = known != nullptr ? known->value : 0;
    if (known == nullptr && !priority_class.empty())
      notes_.Add(place_,
                 Concat("the PriorityClass ", priority_class, " is unknown and counts as 0"));
    if (known != nullptr && known->never_preempts) {
      PodSpec spec = *pod.spec;
      spec.never_preempts = true;
      pod.spec = std::make_shared<const PodSpec>(std::move(spec));
    }
  }
  if (const Symbol* time = pod.meta.annotations.Find(kSimulatedRunTime);
      time != nullptr && !ParseDuration(time->view()))
    notes_.Add(place_,
               Concat(kSimulatedRunTime, " is no duration such as 90m, so the pod never ends"));
  if (!pod.scheduler.empty()) return;
  pod.scheduler = model_.host.settings().scheduler_names.front();
  if (pod.bound()) return;
  notes_.Add(place_, Concat("no scheduler is named, so Muster's is taken; a real cluster needs ",
                            "schedulerName: ", pod.scheduler));
}

Status Simulation::CheckRoomFor(std::int64_t more_pods) const {
  return CheckSize(std::ssize(model_.server.pods()) + more_pods);
}

Status Simulation::Apply(Pod& pod) {
  if (model_.server.pods().contains(pod.meta.name)) {
    return Refuse(ErrorCode::kInvalidField,
                  Concat("the pod ", pod.meta.name.ToString(), " already exists"));
  }
  if (auto room = CheckRoomFor(1); !room) return room;
  FillInDefaults(pod);
  if (pod.meta.name.name.empty()) pod.meta.name.name = model_.server.GenerateName(pod.meta);
  model_.story.TellAdded("Pod", pod.meta.name.ToString());
  model_.server.Create(std::move(pod));
  return {};
}

Status Simulation::Apply(Node& node) {
  model_.story.TellAdded("Node", node.name);
  model_.server.Set(std::move(node));
  return {};
}

Status Simulation::Apply(const PriorityClass& priority) {
  priorities_[priority.name] = priority;
  if (priority.is_default) priorities_[{}] = priority;
  return {};
}

Status Simulation::Apply(GroupDocument& group) {
  model_.story.TellAdded(KindOf(group.resource), group.meta.name.ToString());
  model_.server.Set(std::move(group));
  return {};
}

Status Simulation::Apply(Workload& workload) {
  Metadata& meta = workload.meta;
  if (meta.name.name.empty()) meta.name.name = model_.server.GenerateName(meta);
  model_.controllers.Identify(workload);
  auto parts = workload.make(workload);
  if (!parts) return std::unexpected(parts.error());
  if (auto named = CheckNames(*parts); !named) return named;
  if (auto room = CheckRoomFor(model_.controllers.PodsToCreate(workload, *parts)); !room)
    return room;

  CheckPlaceOfCount(workload, *parts);
  for (const std::string& remark : parts->remarks) notes_.Add(place_, remark);
  for (PodSet& set : parts->sets) FillInDefaults(set.pattern);
  model_.story.TellAdded(workload.kind, meta.name.ToString());
  for (const std::string& remark : model_.controllers.Set(workload, std::move(*parts)))
    notes_.Add(place_, remark);
  return {};
}

}  // namespace muster::sim
