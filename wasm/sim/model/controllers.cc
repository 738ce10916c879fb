#include "sim/model/controllers.h"

#include <algorithm>
#include <ranges>

#include "protocol/digest.h"
#include "sim/cluster/object_json.h"

namespace muster::sim {
namespace {

// That of an object that the workload makes follows from the workload's own.
Symbol UidOf(const Owner& owner, const Workload& workload) {
  if (owner.kind == workload.kind && owner.name == workload.meta.name.name)
    return workload.meta.uid;
  const std::string hash = Digest().Add(workload.meta.uid).Add(owner.kind).Add(owner.name).Hex();
  return Symbol(Concat("00000000-", hash.substr(0, 4), "-4000-8000-", hash.substr(4)));
}

}  // namespace

Controllers::Key Controllers::KeyOf(const Workload& workload) {
  return {workload.meta.name, Symbol(Concat(ApiGroupOf(workload.api_version), "/", workload.kind))};
}

void Controllers::Identify(Workload& workload) {
  server_.Complete(workload.meta);
  if (const Controlled* known = Find(workloads_, KeyOf(workload)))
    workload.meta.uid = known->workload.meta.uid;
}

std::int64_t Controllers::PodsToCreate(const Workload& workload, const Parts& parts) const {
  if (workload.is_listed && parts.sets.size() == 1 &&
      !unseen_.PodsOf(workload.kind, workload.meta.name).empty())
    return 0;
  std::int64_t pods = 0;
  for (const PodSet& set : parts.sets) pods += set.AtOnce();
  if (const Controlled* known = Find(workloads_, KeyOf(workload))) {
    for (const Part* part : known->in_order) pods -= part->keeper.live();
  }
  return pods;
}

std::vector<std::string> Controllers::Set(const Workload& workload, Parts parts) {
  const Key key = KeyOf(workload);
  const Symbol& ns = workload.meta.name.ns;
  Controlled& controlled = workloads_[key];
  controlled.workload = workload;
  controlled.in_order.clear();
  std::map<Symbol, Part> earlier = std::exchange(controlled.parts, {});
  bool adopted = false;
  bool keeps_outdated = false;
  for (PodSet& set : parts.sets) {
    const Symbol id = set.Id();
    controlled.parts.insert(earlier.extract(id));
    const Origin origin{key.second, workload.meta.name.name, id};
    Part& part = controlled.parts.try_emplace(id, PodKeeper(server_, ns, origin)).first->second;
    keeps_outdated |=
        part.keeper.live() > 0 && !set.rollout && set.revision != part.keeper.set().revision;
    controlled.awaits_readiness |=
        !set.after.empty() || set.rollout || set.order != PodSet::Order::kAllAtOnce;
    set.owner.uid = UidOf(set.owner, workload);
    part.keeper.Set(std::move(set));
    part.shown.reset();
    adopted |= Adopt(workload, part);
    controlled.in_order.push_back(&part);
  }
  for (auto& [id, part] : earlier) {
    Retire(ns, part);
    part.keeper.DeletePods();
  }
  if (parts.pod_group) {
    controlled.pod_group = {parts.pod_group->resource, parts.pod_group->meta.name};
    server_.Set(std::move(*parts.pod_group));
  }
  Reconcile(controlled);

  std::vector<std::string> remarks;
  if (adopted && !workload.is_listed)
    remarks.push_back(
        Concat("this ", workload.kind, " has pods already, so it is changed and not created"));
  if (keeps_outdated)
    remarks.push_back(Concat("the ", workload.kind, "'s pods keep their earlier template"));
  return remarks;
}

// A pod does not show its template, so a manifest is taken to bring a new one.
bool Controllers::Adopt(const Workload& workload, Part& part) {
  const PodSet& set = part.keeper.set();
  const Owner owner = workload.kind == "Deployment" ? workload.AsOwner() : set.owner;
  const LabelSelector selector = SelectorFor(set.selector);
  bool adopted = false;
  for (const Pod* pod : unseen_.PodsOf(owner.kind, {workload.meta.name.ns, owner.name})) {
    if (!Matches(selector, pod->meta.labels)) continue;
    part.keeper.Adopt(*pod, /*is_current=*/workload.is_listed);
    adopted = part.started = true;
  }
  part.keeper.CountSucceeded(workload.succeeded);
  return adopted;
}

void Controllers::Retire(const Symbol& ns, const Part& part) {
  const PodSet& set = part.keeper.set();
  if (set.IsJob()) server_.DeleteGroup({ApiResource::kJobs, {ns, set.owner.name}});
}

bool Controllers::Delete(std::string_view kind, const ObjectName& name) {
  auto found = workloads_.lower_bound({name, {}});
  for (; found != workloads_.end() && found->first.first == name; ++found) {
    if (!kind.empty() && found->second.workload.kind != kind) continue;
    const auto gone = workloads_.extract(found);
    for (const Part* part : gone.mapped().in_order) Retire(name.ns, *part);
    if (const auto& pod_group = gone.mapped().pod_group) server_.DeleteGroup(*pod_group);
    return true;
  }
  return false;
}

void Controllers::OnPod(Change change, const Pod& pod) {
  if (pod.origin.workload.empty()) return;
  const Key key{{pod.meta.name.ns, pod.origin.workload}, pod.origin.kind};
  Controlled* controlled = Find(workloads_, key);
  Part* part = controlled != nullptr ? Find(controlled->parts, pod.origin.set) : nullptr;
  if (part == nullptr) return;
  const Symbol& fate = part->keeper.set().shares_fate;
  if (part->keeper.OnPod(change, pod) && !fate.empty()) controlled->lost_fates.insert(fate);

  const bool matters = change == Change::kDeleted || pod.finished() || pod.terminating() ||
                       (pod.bound() && controlled->awaits_readiness);
  if (!matters || std::exchange(controlled->is_due, true)) return;
  agenda_.After(kLatency, [this, key] {
    Controlled* due = Find(workloads_, key);
    if (due != nullptr && std::exchange(due->is_due, false)) Reconcile(*due);
  });
}

Controllers::Stages Controllers::StagesOf(const Controlled& controlled) {
  Stages stages;
  if (std::ranges::all_of(controlled.in_order, &Part::started)) return stages;
  for (const Part* part : controlled.in_order) {
    Progress& progress = stages[part->keeper.set().stage];
    progress.ready += part->keeper.ready();
    progress.succeeded += part->keeper.succeeded();
  }
  return stages;
}

const Prerequisite* Controllers::FirstUnmet(const PodSet& set, const Stages& stages) {
  const auto is_met = [&](const Prerequisite& needed) {
    const Progress* progress = Find(stages, needed.stage);
    return progress == nullptr ||
           progress->succeeded + (needed.succeeded ? 0 : progress->ready) >= needed.pods;
  };
  if (set.after_any && std::ranges::any_of(set.after, is_met)) return nullptr;
  const auto unmet = std::ranges::find_if_not(set.after, is_met);
  return unmet != set.after.end() ? &*unmet : nullptr;
}

void Controllers::Reconcile(Controlled& controlled) {
  for (Part* part : controlled.in_order) {
    if (!controlled.lost_fates.contains(part->keeper.set().shares_fate)) continue;
    part->keeper.DeletePods();
    part->started = false;
  }
  const Stages stages = StagesOf(controlled);
  for (Part* part : controlled.in_order) {
    part->started = part->started || FirstUnmet(part->keeper.set(), stages) == nullptr;
    if (!part->started) continue;
    if (part->keeper.set().IsJob()) ShowJob(controlled.workload, *part);
    part->keeper.Reconcile();
  }
  controlled.lost_fates.clear();
}

void Controllers::ShowJob(const Workload& workload, Part& part) {
  const PodSet& set = part.keeper.set();
  if (std::exchange(part.shown, part.keeper.succeeded()) == part.keeper.succeeded()) return;
  Metadata meta = workload.meta;
  meta.name.name = set.owner.name;
  meta.uid = set.owner.uid;
  if (workload.kind != "Job")
    meta.controller = {workload.api_version, workload.kind, workload.meta.name.name,
                       workload.meta.uid};
  server_.Set(DocumentOfJob(std::move(meta), set.pattern, set.replicas, part.keeper.succeeded()));
}

std::vector<Controllers::Uncreated> Controllers::AllUncreated() const {
  std::vector<Uncreated> all;
  for (const auto& [key, controlled] : workloads_) {
    const Stages stages = StagesOf(controlled);
    for (const Part* part : controlled.in_order) {
      if (controlled.is_due || part->keeper.Missing() == 0) continue;
      const Prerequisite* unmet = part->started ? nullptr : FirstUnmet(part->keeper.set(), stages);
      all.push_back({key.first, part->keeper.Missing(),
                     unmet == nullptr ? part->keeper.WhyMissing()
                                      : Concat("not created until ", unmet->stage, " has ",
                                               CountOf(unmet->pods, "pod"),
                                               unmet->succeeded ? " that succeeded" : " running")});
    }
  }
  return all;
}

std::vector<ObjectName> Controllers::AwaitedToSucceed() const {
  std::vector<ObjectName> pods;
  for (const auto& [key, controlled] : workloads_) {
    std::set<Symbol> awaited;
    for (const Part* part : controlled.in_order) {
      for (const Prerequisite& needed : part->keeper.set().after) {
        if (!part->started && needed.succeeded) awaited.insert(needed.stage);
      }
    }
    for (const Part* part : controlled.in_order) {
      const PodKeeper& keeper = part->keeper;
      if (awaited.contains(keeper.set().stage) && keeper.ready() == keeper.live())
        std::ranges::copy(keeper.Pods(), std::back_inserter(pods));
    }
  }
  return pods;
}

std::set<Symbol> Controllers::Unmodelled() const {
  std::set<Symbol> all;
  for (const auto& [key, controlled] : workloads_) {
    for (const Part* part : controlled.in_order) {
      const std::vector<Symbol>& fields = part->keeper.set().pattern.spec->unmodelled;
      if (controlled.workload.is_listed && part->keeper.has_created())
        all.insert(fields.begin(), fields.end());
    }
  }
  return all;
}

}  // namespace muster::sim
