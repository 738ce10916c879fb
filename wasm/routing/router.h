#pragma once

#include <cstdint>
#include <utility>

#include "objects/group_object.h"
#include "objects/pod.h"
#include "routing/expectations.h"
#include "routing/work_queue.h"

namespace muster {

// Kueue's event handlers: they turn pod and Workload events into keys to reconcile.
class Router {
 public:
  // Without `enabled`, events only meet expectations. At most `limit` keys are kept.
  void Configure(bool enabled, std::int64_t limit) {
    enabled_ = enabled;
    limit_ = limit;
  }

  // `before` is null for a new pod, and `after` for a deleted one.
  void OnPodChanged(const Pod* before, const Pod* after);
  void OnWorkloadChanged(const GroupObject& workload, bool deleted);

  // Whether a key was dropped at the limit since this was last asked.
  bool TakeOverflow() { return std::exchange(overflowed_, false); }

  Expectations& expectations() { return expectations_; }
  [[nodiscard]] const Expectations& expectations() const { return expectations_; }
  WorkQueue& queue() { return queue_; }
  [[nodiscard]] const WorkQueue& queue() const { return queue_; }

 private:
  void Route(const Pod& pod, bool let_go);
  void Enqueue(const ReconcileKey& key);

  Expectations expectations_;
  WorkQueue queue_;
  bool enabled_ = false;
  std::int64_t limit_ = 0;
  bool overflowed_ = false;
};

}  // namespace muster
