#include "routing/router.h"

namespace muster {

void Router::OnPodChanged(const Pod* before, const Pod* after) {
  if (!enabled_ && expectations_.size() == 0) return;
  if (before != nullptr && (after == nullptr || before->kueue_group != after->kueue_group)) {
    Route(*before, /*let_go=*/true);
  }
  if (after != nullptr) Route(*after, /*let_go=*/!after->has_kueue_finalizer);
}

void Router::OnWorkloadChanged(const GroupObject& workload, bool deleted) {
  // A group may have been kept waiting by another job's Workload of the same name.
  if (workload.for_pod_group || deleted) Enqueue({workload.name, true});
  if (!workload.for_pod_group && !workload.controlling_pod.empty()) {
    Enqueue({{workload.name.ns, workload.controlling_pod}, false});
  }
}

void Router::Route(const Pod& pod, bool let_go) {
  if (pod.kueue_group.empty()) return Enqueue({pod.ref.name, false});
  const ObjectName group{pod.ref.name.ns, pod.kueue_group};
  if (let_go) expectations_.Observe(group, pod.ref.uid);
  Enqueue({group, true});
}

void Router::Enqueue(const ReconcileKey& key) {
  if (!enabled_) return;
  if (queue_.size() < limit_ || queue_.Knows(key)) {
    queue_.Add(key);
  } else {
    overflowed_ = true;
  }
}

}  // namespace muster
