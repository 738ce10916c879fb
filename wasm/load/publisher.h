#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "base/containers.h"
#include "load/load_tracker.h"
#include "objects/sample.h"

namespace muster {

// Whether a node's annotation should be replaced: its load has really moved, or the annotation is
// halfway to going stale.
bool IsWorthPublishing(const Sample& sample, const std::optional<Sample>& published, Millis max_age,
                       Millis now);

// Decides which nodes get their sample written to `muster.sched/load`. A write that fails is
// made again after the next poll.
class LoadPublisher {
 public:
  struct Write {
    Symbol node;
    std::string patch;
  };

  struct Written {
    Sample sample;
    bool in_flight = true;
  };
  struct State {
    std::deque<Symbol> queue;
    std::map<Symbol, Written> written;
    Millis paused_until = 0;
  };

  LoadPublisher(const Cache& cache, const LoadTracker& load, const ScoringSettings& settings)
      : cache_(cache), load_(load), settings_(settings) {}

  // Looks over every node, after new samples.
  void Review(Millis now);
  std::optional<Write> TakeNext(Millis now);
  // Ends a write. Nothing more is written before `pause_until`.
  void OnWritten(const Symbol& node, bool stored, Millis pause_until);
  // Our own write no longer stands in for the node's annotation once the watch shows it.
  void OnNodeChanged(const Symbol& name);
  void Cancel() { state_.queue.clear(); }

  [[nodiscard]] Millis NextDue() const {
    return state_.queue.empty() ? kNever : state_.paused_until;
  }

  [[nodiscard]] const State& Save() const { return state_; }
  void Restore(State state) { state_ = std::move(state); }

 private:
  [[nodiscard]] const Sample* SampleToWrite(const Symbol& name, Millis now) const;

  const Cache& cache_;
  const LoadTracker& load_;
  const ScoringSettings& settings_;
  State state_;
};

}  // namespace muster
