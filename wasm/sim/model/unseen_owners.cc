#include "sim/model/unseen_owners.h"

#include "sim/workloads/kinds.h"

namespace muster::sim {

bool UnseenOwners::WouldReplace(const Pod& pod) const { return to_replace_.contains(pod.meta.uid); }

void UnseenOwners::Disown(const Pod& pod) { to_replace_.erase(pod.meta.uid); }

std::vector<const Pod*> UnseenOwners::PodsOf(const Symbol& kind, const ObjectName& name) const {
  std::vector<const Pod*> pods;
  if (const auto* names = Find(pods_, OwnerKey{kind, name})) {
    for (const ObjectName& pod : *names) pods.push_back(&server_.pods().at(pod));
  }
  return pods;
}

void UnseenOwners::OnPod(Change change, const Pod& pod) {
  const Owner& owner = pod.meta.controller;
  const bool is_adopted = !pod.origin.workload.empty();
  if (owner.name.empty() || (is_adopted && pods_.empty())) return;
  const bool is_there = change != Change::kDeleted && !is_adopted;
  const auto file_under = [&](const Symbol& kind, const Symbol& name) {
    const OwnerKey key{kind, {pod.meta.name.ns, name}};
    if (is_there) pods_[key].insert(pod.meta.name);
    else if (auto* names = Find(pods_, key)) names->erase(pod.meta.name);
  };
  if (change == Change::kAdded || !is_there) {
    file_under(owner.kind, owner.name);
    if (!pod.Deployment().empty()) file_under(Symbol("Deployment"), Symbol(pod.Deployment()));
  }

  // One that is terminating in the snapshot has been seen to.
  if (change == Change::kAdded && !pod.terminating() && ReplacesPods(owner.kind))
    to_replace_.insert(pod.meta.uid);
  if (is_adopted || pod.finished()) Disown(pod);
  if (change == Change::kDeleted && to_replace_.erase(pod.meta.uid) != 0)
    agenda_.After(kLatency, [this, pod] { MakeAgain(pod); });
}

// A StatefulSet's pods have a generateName, but keep their names.
void UnseenOwners::MakeAgain(Pod pod) {
  Metadata& meta = pod.meta;
  if (!meta.generate_name.empty() && meta.controller.kind != "StatefulSet")
    meta.name.name = server_.GenerateName(meta);
  if (server_.pods().contains(meta.name)) return;
  meta.uid = {};
  meta.created = meta.deleted = 0;
  unmodelled_.insert(pod.spec->unmodelled.begin(), pod.spec->unmodelled.end());
  server_.Create({std::move(meta), pod.spec, pod.scheduler, pod.priority});
}

}  // namespace muster::sim
