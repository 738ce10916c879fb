#include "sim/model/controllers.h"

#include <algorithm>

#include "sim/cluster/object_json.h"

namespace muster::sim {

std::int32_t Controllers::Controlled::Wanted() const {
  if (workload.kind != "Job") return workload.replicas;
  if (workload.completions)
    return std::clamp(*workload.completions - succeeded, 0, workload.replicas);
  // A Job without completions is done when one pod has succeeded and the others have ended.
  return succeeded == 0 ? workload.replicas : static_cast<std::int32_t>(live.size());
}

void Controllers::Set(Workload workload) {
  server_.Complete(workload.meta);
  const Key key{workload.kind, workload.meta.name};
  const auto [entry, is_new] = workloads_.try_emplace(key);
  if (!is_new) workload.meta.uid = entry->second.workload.meta.uid;
  entry->second.workload = std::move(workload);
  Reconcile(key);
}

std::int64_t Controllers::PodsToCreate(const Workload& workload) const {
  const Controlled* known = Find(workloads_, Key{workload.kind, workload.meta.name});
  return std::min(workload.replicas, workload.completions.value_or(workload.replicas)) -
         (known != nullptr ? std::ssize(known->live) : 0);
}

bool Controllers::Delete(std::string_view kind, const ObjectName& name) {
  const Key key{Symbol(kind), name};
  std::erase_if(live_pods_, [&](const auto& pod) { return pod.second.first == key; });
  if (kind == "Job") server_.DeleteGroup({ApiResource::kJobs, name});
  return workloads_.erase(key) != 0;
}

void Controllers::OnPod(Change change, const Pod& pod) {
  if (change != Change::kDeleted && !pod.finished() && !pod.terminating()) return;
  const auto gone = live_pods_.extract(pod.meta.uid);
  if (!gone) return;
  const auto& [key, number] = gone->second;
  Controlled& controlled = workloads_[key];
  controlled.live.erase(number);
  if (pod.phase == Phase::kSucceeded) ++controlled.succeeded;
  agenda_.After(kLatency, [this, key] { Reconcile(key); });
}

void Controllers::Reconcile(const Key& key) {
  Controlled* controlled = Find(workloads_, key);
  if (controlled == nullptr) return;
  const Workload& workload = controlled->workload;
  if (workload.kind == "Job") server_.Set(DocumentOfJob(workload, controlled->succeeded));
  const std::int32_t wanted = controlled->Wanted();
  auto& live = controlled->live;
  while (std::ssize(live) > wanted) server_.DeletePod(ObjectName(live.rbegin()->second));

  constexpr std::size_t kLongestPrefix = 240;
  const ObjectName& owner = workload.meta.name;
  std::string_view prefix = owner.name.view().substr(0, kLongestPrefix);
  if (prefix.ends_with('.')) prefix.remove_suffix(1);
  while (std::ssize(live) < wanted) {
    const std::int64_t number = controlled->next_number++;
    Pod pod = workload.pattern;
    pod.meta.name = {owner.ns, Symbol(Concat(prefix, "-", number))};
    if (server_.pods().contains(pod.meta.name)) continue;
    pod.meta.controller = {workload.api_version, workload.kind, owner.name, workload.meta.uid};
    pod.meta.deleted = 0;
    const ObjectName name = live[number] = pod.meta.name;
    server_.Create(std::move(pod));
    live_pods_[server_.pods().at(name).meta.uid] = {key, number};
  }
}

}  // namespace muster::sim
