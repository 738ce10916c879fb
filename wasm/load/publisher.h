#pragma once

#include <deque>
#include <optional>
#include <string>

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

  LoadPublisher(const LoadTracker& load, const ScoringSettings& settings)
      : load_(load), settings_(settings) {}

  // Looks over every node, after new samples.
  void Review(Millis now);
  std::optional<Write> TakeNext(Millis now);
  // Ends a write. Nothing more is written before `pause_until`.
  void OnWritten(const Symbol& node, bool stored, Millis pause_until);
  // Our own write no longer stands in for the node's annotation once the watch shows it.
  void OnNodeChanged(const Symbol& name);
  void Cancel() { queue_.clear(); }

  [[nodiscard]] Millis NextDue() const { return queue_.empty() ? kNever : paused_until_; }

 private:
  friend struct StateFormat;

  struct Written {
    Sample sample;
    bool in_flight = true;
  };

  [[nodiscard]] const Sample* SampleToWrite(const Symbol& name, Millis now) const;

  const LoadTracker& load_;
  const ScoringSettings& settings_;
  std::deque<Symbol> queue_;
  HashMap<Symbol, Written> written_;
  Millis paused_until_ = 0;
};

}  // namespace muster
