// The all-or-nothing rule, as pure functions of a group's totals and its gang's state.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string_view>

#include "groups/group.h"
#include "protocol/refusal.h"

namespace muster {

// The text for the scheduler. It has no counts or times: the scheduler writes each new text to
// the pod, so a changing one would cost a write on every try.
std::string_view TextOf(Refusal refusal);

// How far an attempt got.
struct Progress {
  std::int32_t placed = 0;
  std::int32_t unfit = 0;
  Symbol unfit_because;
};
Progress ProgressOf(const Group& group);

// A group's struggle to start. An attempt lasts from its first hold until no member is held.
struct Gang {
  std::set<Symbol> held;
  Millis attempt_began = 0;
  Millis deadline = kNever;
  std::int32_t priority = 0;  // The highest among its members, and the oldest one's creation,
  Millis created = 0;         // as of the attempt's start.

  std::int32_t minimum = 0;  // The one under which the rest was learnt.
  std::int32_t expiries = 0;
  std::optional<Progress> at_last_expiry;
  Millis backoff_began = 0;
  Millis backoff_until = 0;  // 0 when it does not back off.
  bool awaits_node = false;  // Whether each kind of ClusterEvent has yet to shorten the back-off.
  bool awaits_departure = false;
  std::optional<GroupKey> beaten_by;
  Millis owed_since = kNever;  // When it first gave way to a gang that then failed to start.

  std::int32_t requeues = 0;
  std::optional<Millis> hung_up_after;
  bool was_complete = false;
};

// Why no member may be held, whatever else is going on.
std::optional<Refusal> WhyNotWhole(const Group& group, const Minimum& minimum);

// Why one more member may not be tried now.
std::optional<Refusal> Admission(const Group& group, const Minimum& minimum, const Gang& gang);

// Whether the held members may be bound. Call it only when there is no obstacle.
inline bool HasQuorum(const Group& group, const Minimum& minimum) {
  return group.Placed() >= minimum.count;
}

// Whether `one` wins over `other`: by priority, then age. Two rules come first, so that gangs
// that never fit starve nobody. Whoever waited in vain for another gang has the next turn, and a
// gang that has missed a deadline yields to one that has not.
bool Outranks(const Gang& one, const Gang& other);

// How long a gang is refused after it is released. The shortest outlasts the scheduler's own
// back-off of up to 11 s, so that each member is tried and shown as unschedulable, and it grows
// with the gang because each member costs the scheduler rate-limited writes.
Millis BackoffFor(std::int32_t members, std::int32_t earlier_expiries);

}  // namespace muster
