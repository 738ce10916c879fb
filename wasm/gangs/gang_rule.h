// The all-or-nothing rule, as pure functions of a group's totals.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "gangs/gang.h"
#include "groups/group.h"
#include "protocol/refusal.h"

namespace muster {

// The text for the scheduler. It has no counts or times: the scheduler writes each new text to
// the pod, so a changing one would cost a write on every try.
std::string_view TextOf(Refusal refusal);

Progress ProgressOf(const Group& group, const Minimum& minimum);

// Why no member may be held, whatever else is going on.
std::optional<Refusal> WhyNotWhole(const Group& group, const Minimum& minimum);

// One of a Headcount's totals.
using Measure = std::int32_t (Headcount::*)() const;

// The first role that has too few members by that measure, or null.
const RoleMinimum* ShortRole(const Group& group, const Minimum& minimum, Measure measure);

inline bool Reaches(const Group& group, const Minimum& minimum, Measure measure) {
  return (group.*measure)() >= minimum.count && ShortRole(group, minimum, measure) == nullptr;
}

// Whether the held members may be bound. Call it only for a group that is whole.
inline bool HasQuorum(const Group& group, const Minimum& minimum) {
  return Reaches(group, minimum, &Headcount::Placed);
}

inline bool IsComplete(const Group& group, const Minimum& minimum) {
  return Reaches(group, minimum, &Headcount::Running);
}

// Whether any one more member would be bound at once, without being held at all.
inline bool NextStartsAlone(const Group& group, const Minimum& minimum) {
  return group.Running() + 1 >= minimum.count &&
         ShortRole(group, minimum, &Headcount::Running) == nullptr;
}

// Whether it has bound members, but too few with a node to be of use.
inline bool IsSplit(const Group& group, const Minimum& minimum) {
  return group.count[Stage::kBound] > 0 && !IsComplete(group, minimum);
}

// How long a gang is refused after it is released. The shortest outlasts the scheduler's own
// back-off of up to 11 s, so that each member is tried and shown as unschedulable, and it grows
// with the gang because each member costs the scheduler rate-limited writes.
Millis BackoffFor(std::int32_t members, std::int32_t earlier_expiries);

}  // namespace muster
