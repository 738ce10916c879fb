#include "sim/model/kubelets.h"

#include "protocol/duration.h"

namespace muster::sim {

void Kubelets::OnPod(Change change, const Pod& pod) {
  if (change == Change::kDeleted || !pod.takes_room()) {
    running_.erase(pod.meta.uid);
    return;
  }
  const auto run_time = ParseDuration(pod.meta.annotations.Get(kSimulatedRunTime).view());
  if (!run_time || !running_.insert(pod.meta.uid).second) return;
  agenda_.After(*run_time, [this, name = pod.meta.name, uid = pod.meta.uid] {
    if (running_.contains(uid))
      server_.Update(name, [](Pod& ending) { ending.phase = Phase::kSucceeded; });
  });
}

}  // namespace muster::sim
