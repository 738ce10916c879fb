#pragma once

#include <map>
#include <optional>
#include <span>

#include "base/containers.h"
#include "base/deadlines.h"
#include "cache/cache.h"
#include "load/metrics_document.h"
#include "load/node_load.h"
#include "load/scoring.h"
#include "load/settings.h"

namespace muster {

// Keeps each node's load current: its samples, and its recently assigned pods.
class LoadTracker {
 public:
  // Only for a node that has a sample or a recent pod, whether or not the node itself is known.
  struct Entry {
    std::optional<Sample> polled;
    NodeLoad load;
  };

  struct NodeState {
    std::optional<Sample> polled;
    std::optional<Sample> in_use;
    std::map<Symbol, Millis> placed_at;  // Of the recent pods, by UID.
    Millis next_cleanup = kNever;
  };
  using State = std::map<Symbol, NodeState>;

  LoadTracker(const Cache& cache, const ScoringSettings& settings)
      : cache_(cache), settings_(settings) {}

  void OnPodChanged(const Pod* before, const Pod* after, Cause cause, Millis now);
  void OnNodeChanged(const Symbol& name, Millis now);
  // Replaces all polled samples.
  void SetMeasurements(std::span<const Measurement> measurements, Millis now);

  // Frees the recent pods that have settled.
  void RunDue(Millis now);
  [[nodiscard]] Millis NextDue() const { return cleanups_.Next(); }

  [[nodiscard]] bool TellsNodesApartFor(const Demand& pod) const {
    return !IsNeutral(settings_, pod);
  }
  // Any node may be asked about.
  [[nodiscard]] Score ScoreFor(const Demand& pod, const Symbol& node, Millis now) const;
  [[nodiscard]] const NodeLoad& LoadOf(const Symbol& node) const;
  [[nodiscard]] const HashMap<Symbol, Entry>& entries() const { return entries_; }

  [[nodiscard]] State Save() const;
  // After the cache.
  Status Restore(const State& state);

 private:
  void Add(const Pod& pod, const Symbol& node, Millis placed_at, Millis now);
  // Returns when the pod was placed, if it was recent.
  std::optional<Millis> Remove(const Pod& pod, const Symbol& node);
  void ChooseSample(const Symbol& name, Entry& entry, Millis now);
  void ScheduleCleanup(const Symbol& name, const NodeLoad& load, Millis placed_at, Millis now);
  void FreeIfUnused(const Symbol& name);

  const Cache& cache_;
  const ScoringSettings& settings_;
  HashMap<Symbol, Entry> entries_;
  Deadlines<Symbol> cleanups_;
};

}  // namespace muster
