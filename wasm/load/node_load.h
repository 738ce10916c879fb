#pragma once

#include <cstdint>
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
  Demand demand;
  Millis at = 0;
  // Not bound yet. It cannot have been measured, however long ago it was placed.
  bool assumed = false;
};

// Everything that one node's score depends on.
struct NodeLoad {
  Resources capacity;
  Resources allocatable;
  std::optional<Sample> sample;
  // The pods that the sample may not include, by UID.
  HashMap<Symbol, RecentPod> recent;
  // The requests of all its pods, recent ones too. Unsigned, so that removing undoes any adding.
  std::uint64_t requested_cpu = 0;
  std::uint64_t requested_memory = 0;
  std::uint64_t requested_extended = 0;

  void AddRequests(Resources requests, std::int64_t sign) {
    requested_cpu += static_cast<std::uint64_t>(sign * requests.cpu);
    requested_memory += static_cast<std::uint64_t>(sign * requests.memory);
    requested_extended += static_cast<std::uint64_t>(sign * requests.extended);
  }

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
