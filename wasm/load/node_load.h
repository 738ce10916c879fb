#pragma once

#include <optional>

#include "base/containers.h"
#include "base/symbol.h"
#include "base/time.h"
#include "objects/demand.h"
#include "objects/sample.h"

namespace muster {

// How long a pod takes to show in a node's measured load.
inline constexpr Millis kMeasuringLag = 60 * kSecond;

struct RecentPod {
  Interned<Demand> demand;
  Millis at = 0;
  // Not bound yet. It cannot have been measured, however long ago it was placed.
  bool assumed = false;
};

// What is known of the use of one node, beyond its requests.
struct NodeLoad {
  std::optional<Sample> sample;
  // The pods that the sample may not include, by UID.
  HashMap<Symbol, RecentPod> recent;

  // The sample, unless it is older than `max_age`.
  [[nodiscard]] const Sample* FreshSample(Millis now, Millis max_age) const {
    return sample && now - sample->Dated(now) <= max_age ? &*sample : nullptr;
  }
};

// Pods placed up to this time have stopped being recent: a fresh sample covers them, or there is no
// such sample and the lag has passed. Samples are compared in whole seconds, their own precision.
inline Millis SettledUntil(const Sample* fresh, Millis now) {
  return (fresh != nullptr ? (fresh->end / kSecond + 1) * kSecond - 1 : now) - kMeasuringLag;
}

inline bool HasSettled(const RecentPod& pod, const Sample* fresh, Millis now) {
  return !pod.assumed && pod.at <= SettledUntil(fresh, now);
}

}  // namespace muster
