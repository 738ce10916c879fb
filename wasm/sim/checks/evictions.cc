#include "sim/checks/evictions.h"

#include <algorithm>

#include "sim/cluster/budget.h"
#include "sim/cluster/fit.h"

namespace muster::sim {
namespace {

using Pods = std::vector<const Pod*>;

bool IsMarked(const Pod& pod) { return std::ranges::any_of(pod.status.conditions, MarksVictim); }

Pods Those(const Pods& pods, auto&& is_wanted) {
  Pods wanted;
  for (const Pod* pod : pods) {
    if (is_wanted(*pod)) wanted.push_back(pod);
  }
  return wanted;
}

Account UseOf(const Queue& queue, const Pods& pods, const QueueSettings& settings) {
  Account used;
  for (const Pod* pod : pods) {
    if (QueueOf(*pod, settings).name == queue.name) used.Add(*pod->shape.demand);
  }
  return used;
}

// Only for a budget that states a plain minimum.
bool BreaksBudget(const Pods& victims, const Pods& staying, const ApiServer& server) {
  return std::ranges::any_of(server.groups(), [&](const auto& entry) {
    const auto& [resource, name] = entry.first;
    if (resource != ApiResource::kDisruptionBudgets) return false;
    const BudgetSpec budget = BudgetSpecOf(entry.second);
    const auto is_covered = [&](const Pod* pod) {
      return pod->meta.name.ns == name.ns && budget.Covers(*pod);
    };
    return budget.min_available && !budget.min_available->is_percent &&
           std::ranges::any_of(victims, is_covered) &&
           std::ranges::count_if(staying, is_covered) < budget.min_available->amount;
  });
}

std::optional<std::string> FaultOfRank(const Eviction& eviction, const Pod& victim,
                                       const Pods& staying) {
  const QueueSettings& settings = eviction.settings;
  const Pod& preemptor = *eviction.preemptors_pods.front();
  if (preemptor.spec->never_preempts) return "the other job must never preempt";
  const Queue theirs = QueueOf(victim, settings);
  const Queue own = QueueOf(preemptor, settings);
  if (theirs.name == own.name) {
    const bool may_overrun = victim.terms->run_time > 0 && victim.priority == preemptor.priority &&
                             victim.meta.created >= preemptor.meta.created;
    if (victim.priority < preemptor.priority || may_overrun) return std::nullopt;
    return "it is not outranked";
  }
  std::optional<std::string> fault;
  const Account left = UseOf(theirs, staying, settings);
  theirs.guaranteed.Each([&](std::string_view resource, Amount amount) {
    if (left.Of(resource) < amount) fault = "its queue falls below its guarantee";
  });
  const Pods certain = Those(staying, [](const Pod& pod) { return pod.runs(); });
  Account wanted = UseOf(own, certain, settings);
  for (std::int32_t i = 0; i < std::max(preemptor.minimum, 1); ++i)
    wanted.Add(*preemptor.shape.demand);
  own.guaranteed.Each([&](std::string_view resource, Amount amount) {
    if (wanted.Of(resource) > amount) fault = "the other job is beyond its guarantee";
  });
  return own.guaranteed.empty() ? "the other job has no guarantee" : fault;
}

}  // namespace

Queue QueueOf(const Pod& pod, const QueueSettings& settings) {
  const Symbol name =
      pod.terms->queue.empty() ? settings.QueuesOf(pod.meta.name.ns).front() : pod.terms->queue;
  const auto queue = std::ranges::find(settings.queues, name, &Queue::name);
  return queue != settings.queues.end() ? *queue : Queue{name};
}

std::optional<std::string> FaultOf(const Eviction& eviction, const ApiServer& server) {
  const Pods members =
      Those(eviction.running, [&](const Pod& pod) { return pod.Job() == eviction.victim; });
  const Pods victims = Those(members, IsMarked);
  if (victims.empty()) return "none of its pods is marked";
  if (std::ranges::any_of(members, [](const Pod* pod) { return pod->terms->is_protected; }))
    return "it is not preemptible";
  const Pods spared = Those(members, [](const Pod& pod) { return !IsMarked(pod); });
  if (std::ranges::any_of(spared, &Pod::runs) && std::ssize(spared) < victims.front()->minimum)
    return "not whole";
  if (eviction.preemptors_pods.empty()) return std::nullopt;

  const Pods staying = Those(eviction.running, [](const Pod& pod) { return !IsMarked(pod); });
  if (BreaksBudget(victims, staying, server)) return "a disruption budget forbids it";
  return FaultOfRank(eviction, *victims.front(), staying);
}

}  // namespace muster::sim
