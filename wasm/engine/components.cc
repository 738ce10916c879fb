#include "engine/components.h"

#include <algorithm>

#include "base/check.h"
#include "cache/fit.h"
#include "cache/volume_reach.h"

namespace muster {
void Components::OnPodChanged(const Pod* before, const Pod* after, Cause cause) {
  groups.OnPodChanged(before, after);
  load.OnPodChanged(before, after, cause, now);
  gangs.OnPodChanged(before, after, now);
  reclaimer.OnPodChanged(before, after, now);
  const auto [freed, taken] = RoomChangeOf(before, after);
  if (!freed.empty()) changed_nodes.push_back(freed);
  // A review looks at every bind call for the node, so a pod that fits must not cause one.
  if (!taken.empty() && IsKnownToOverbook(after->shape, cache.FindNodeInfo(taken)))
    changed_nodes.push_back(taken);
  if (cause == Cause::kNote) return;

  router.OnPodChanged(before, after);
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
  gangs.OnNodeChanged(before, after);
  changed_nodes.push_back(name);
  if (after == nullptr || (after->cordoned && (before == nullptr || !before->cordoned)))
    lost_nodes.push_back(name);
  load.OnNodeChanged(name, now);
  publisher.OnNodeChanged(name);
}

void Components::OnObjectChanged(const OtherObject* before, const OtherObject* after) {
  const OtherObject& object = Checked(after != nullptr ? after : before);
  if (const auto* group = std::get_if<GroupObject>(&object)) {
    if (group->resource == ApiResource::kKueueWorkloads)
      router.OnWorkloadChanged(*group, /*deleted=*/after == nullptr);
    groups.OnGroupObjectChanged(std::get_if<GroupObject>(before), std::get_if<GroupObject>(after));
    gangs.OnGroupObjectChanged(std::get_if<GroupObject>(before), std::get_if<GroupObject>(after));
  } else if (std::holds_alternative<DisruptionBudget>(object)) {
    gangs.lineup().OnBudgetChanged();
  } else if (const auto* claim = std::get_if<DeviceClaim>(&object)) {
    reclaimer.OnClaimChanged(std::get_if<DeviceClaim>(before), std::get_if<DeviceClaim>(after),
                             now);
    if (!claim->owner.empty()) changed_pods.push_back({claim->owner, false});
  } else if (const auto moved = ClaimMovedBy(before, after)) {
    for (const Pod* pod : cache.PodsAwaiting(*moved)) gangs.OnVolumesChanged(*pod);
  }
}

void Components::OnConfigured() {
  router.Configure(config.reconcile == ReconcileMode::kHost, config.limits.reconcile_keys);
}

bool Components::Synced() const {
  return std::ranges::all_of(config.sources, [&](ApiResource resource) {
    return resource == ApiResource::kDisruptionBudgets || cursors[resource].listed;
  });
}

bool Components::Ready() const {
  return Synced() && std::ranges::none_of(config.sources, [&](ApiResource resource) {
           return resource != ApiResource::kDisruptionBudgets && cursors[resource].failing;
         });
}

bool Components::KnowsBudgets() const {
  const WatchCursor& cursor = cursors[ApiResource::kDisruptionBudgets];
  return (cursor.listed && !cursor.failing) ||
         std::ranges::count(config.sources, ApiResource::kDisruptionBudgets) == 0;
}

}  // namespace muster
