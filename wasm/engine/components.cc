#include "engine/components.h"

#include <algorithm>

#include "base/check.h"

namespace muster {
namespace {

bool TakesRoom(const Pod* pod) { return pod != nullptr && pod->bound() && !pod->finished(); }

}  // namespace

void Components::OnPodChanged(const Pod* before, const Pod* after, Cause cause) {
  groups.OnPodChanged(before, after);
  load.OnPodChanged(before, after, cause, now);
  if (cause == Cause::kNote) return;

  router.OnPodChanged(before, after);
  if (TakesRoom(before) && !TakesRoom(after)) gangs.OnClusterEvent(ClusterEvent::kPodLeft);
  const Symbol& uid = Checked(after != nullptr ? after : before).ref.uid;
  if (after != nullptr) calls.OnPodChanged(uid, now);
  else calls.OnPodDeleted(uid, now);
  changed_pods.push_back({uid, after == nullptr});
}

void Components::OnUnseenPodDeleted(const Pod& gone) {
  router.OnPodChanged(&gone, nullptr);
  if (cache.FindPod(gone.ref.uid) != nullptr) return;
  calls.OnPodDeleted(gone.ref.uid, now);
  changed_pods.push_back({gone.ref.uid, true});
}

void Components::OnNodeChanged(const Node* before, const Node* after) {
  const Symbol& name = Checked(after != nullptr ? after : before).name;
  if (after != nullptr && (before == nullptr || after->OffersMoreThan(*before)))
    gangs.OnClusterEvent(ClusterEvent::kNodeOffersMore);
  if (after == nullptr || (after->cordoned && (before == nullptr || !before->cordoned)))
    lost_nodes.push_back(name);
  load.OnNodeChanged(name, now);
  publisher.OnNodeChanged(name);
}

void Components::OnGroupObjectChanged(const GroupObject* before, const GroupObject* after) {
  const GroupObject& object = Checked(after != nullptr ? after : before);
  if (object.resource == ApiResource::kKueueWorkloads)
    router.OnWorkloadChanged(object, /*deleted=*/after == nullptr);
  groups.OnGroupObjectChanged(before, after);
}

void Components::OnConfigured() {
  router.Configure(config.reconcile == ReconcileMode::kHost, config.limits.reconcile_keys);
}

bool Components::Synced() const {
  return std::ranges::all_of(config.sources,
                             [&](ApiResource resource) { return cursors[resource].listed; });
}

}  // namespace muster
