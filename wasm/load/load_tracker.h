#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "base/containers.h"
#include "base/deadlines.h"
#include "load/metrics_document.h"
#include "load/node_load.h"
#include "load/settings.h"
#include "objects/node.h"
#include "objects/pod.h"

namespace muster {

// Keeps each node's load current: its samples, its requests, and its recently assigned pods.
class LoadTracker {
 public:
  // Pods and samples may name a node before the node itself is seen, or after it is gone.
  struct Entry {
    std::optional<Node> node;
    std::optional<Sample> polled;
    NodeLoad load;
    std::int32_t pods = 0;
  };

  explicit LoadTracker(const ScoringSettings& settings) : settings_(settings) {}

  // `before` is null for a new pod, and `after` for a deleted one. `listed` says that the pod
  // comes from a list, and so may have been running for any time.
  void OnPodChanged(const Pod* before, const Pod* after, bool listed, Millis now);
  void SetNode(Node node, Millis now);
  void RemoveNode(const Symbol& name, Millis now);
  // Replaces all polled samples.
  void SetMeasurements(std::span<const Measurement> measurements, Millis now);

  // Frees the recent pods that have settled.
  void RunDue(Millis now);
  [[nodiscard]] Millis NextDue() const { return cleanups_.Next(); }

  [[nodiscard]] const Entry* FindEntry(const Symbol& name) const { return Find(entries_, name); }
  [[nodiscard]] const Node* FindNode(const Symbol& name) const;
  [[nodiscard]] const HashMap<Symbol, Entry>& entries() const { return entries_; }
  [[nodiscard]] std::int64_t node_count() const { return node_count_; }

 private:
  friend struct StateFormat;

  void Add(const Pod& pod, const Symbol& node, std::optional<Millis> placed_at, Millis now);
  std::optional<RecentPod> Remove(const Pod& pod, const Symbol& node);
  void ChooseSample(const Symbol& name, Entry& entry, Millis now);
  void ScheduleCleanup(const Symbol& name, const NodeLoad& load, Millis placed_at, Millis now);
  void FreeIfUnused(const Symbol& name);

  const ScoringSettings& settings_;
  HashMap<Symbol, Entry> entries_;
  Deadlines<Symbol> cleanups_;
  std::int64_t node_count_ = 0;
};

}  // namespace muster
