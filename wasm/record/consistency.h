#pragma once

#include <map>
#include <set>
#include <vector>

#include "engine/cluster.h"
#include "engine/reservations.h"

namespace muster {

// Names go into request paths.
inline bool IsValid(const PodRef& pod) {
  return IsDnsLabel(pod.name.ns) && IsDnsSubdomain(pod.name.name) && !pod.uid.empty();
}

// A state that has just been loaded, with those of its private parts that refer to others.
struct LoadedState {
  const Cluster& cluster;
  const std::map<GroupKey, Gang>& gangs;
  const std::set<GroupKey>& attempting;
  const Deadlines<GroupKey>& gang_wakes;
  std::vector<GroupKey> reported;
  const Deadlines<GroupKey>& reports_due;
  const HashMap<Symbol, Reservations::Reservation>& reservations;
  const Deadlines<Symbol>& call_timers;
};

// Refuses a state that breaks what the engine relies on without checking. A checksum does not rule
// that out, since anyone can compute one.
Status CheckConsistency(const LoadedState& state);

}  // namespace muster
