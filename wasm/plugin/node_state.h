#pragma once

#include <cstdint>
#include <vector>

#include "base/error.h"
#include "base/symbol.h"
#include "load/scoring.h"
#include "plugin/clock.h"
#include "plugin/objects.h"

namespace muster::plugin {

// One node's load: its published sample, and the pods reserved on it that no sample covers yet.
class NodeState {
 public:
  // Takes the node as it is now. An annotation that cannot be read counts as absent, and gives an
  // error the first time.
  Status Update(const NodeFields& node, Millis now);

  void Reserve(const PodFields& pod, Moment now, Millis max_sample_age);
  // Harmless for a pod that is not reserved here.
  void Unreserve(const Symbol& uid);
  // Drops the pods that the sample covers, and those that are too old to go by. Must follow
  // each Update before the node is scored.
  void Settle(Moment now, Millis max_sample_age);

  [[nodiscard]] const NodeLoad& load() const { return load_; }
  [[nodiscard]] ScoredNode ForScoring() const {
    return {capacity_, allocatable_, requested_, load_};
  }

 private:
  // The pod itself is in `load_.recent`, under the same UID.
  struct AssumedPod {
    Symbol uid;
    std::int64_t cycle = 0;
    bool dated_by_later_sample = false;
  };

  void ReleaseIf(const auto& is_over);

  ResourceList capacity_;
  ResourceList allocatable_;
  ResourceList requested_;
  NodeLoad load_;
  Symbol annotation_;
  std::vector<AssumedPod> assumed_;  // Oldest first.
};

}  // namespace muster::plugin
