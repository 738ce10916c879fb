#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <vector>

#include "base/symbol.h"
#include "base/time.h"

namespace muster {

inline constexpr std::string_view kPodScheduled = "PodScheduled";
inline constexpr std::string_view kDisruptionTarget = "DisruptionTarget";
inline constexpr std::string_view kPodResizePending = "PodResizePending";

// A time of 0 is unset.
struct Condition {
  Symbol type;
  Symbol status;
  Symbol reason;
  Symbol message;
  Millis last_transition = 0;
  Millis last_probe = 0;
  std::int64_t observed_generation = 0;

  bool operator==(const Condition&) const = default;
};

// The first condition of that type in a list, or null.
auto* FindCondition(auto& conditions, const auto& type) {
  const auto found = std::ranges::find_if(conditions, [&](auto& c) { return c.type == type; });
  return found == conditions.end() ? nullptr : &*found;
}

// Starts the message of the DisruptionTarget that Muster puts on a victim.
inline constexpr std::string_view kVictimMark = "muster.sched: preempting";

inline bool MarksVictim(const Condition& condition) {
  return condition.type == kDisruptionTarget && condition.status == "True" &&
         condition.message.view().starts_with(kVictimMark);
}

// The part of a pod's status that Muster writes.
struct PodStatus {
  std::vector<Condition> conditions;
  Symbol nominated_node;
};

}  // namespace muster
