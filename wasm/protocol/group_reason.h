#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/enum_names.h"
#include "base/text.h"

namespace muster {

// The condition that tells a member what its group waits for.
inline constexpr std::string_view kGroupReady = "muster.sched/GroupReady";

// The `reason` of that condition.
enum class GroupReason : std::uint8_t {
  kNoGang,  // Written only over an earlier report, which would otherwise stay.
  kInvalidGroup,
  kUnknownMinimum,
  kWaitingForMembers,
  kSchedulingGated,
  kWaitingForGang,
  kPlacing,
  kDoesNotFit,
  kNeverFits,
  kTimedOut,
  kPartial,
  kComplete,
  kDegraded,
  kUnknownQueue,
  kAboveLimit,
  kQueueFull,
  kRoomReserved,
  kPreempting,
};
constexpr auto EnumNames(GroupReason) {
  return Names("NoGang", "InvalidGroup", "UnknownMinimum", "WaitingForMembers", "SchedulingGated",
               "WaitingForGang", "Placing", "DoesNotFit", "NeverFits", "TimedOut", "Partial",
               "Complete", "Degraded", "UnknownQueue", "AboveLimit", "QueueFull", "RoomReserved",
               "Preempting");
}

// How the message of a Partial or Degraded gang gives its bound members.
inline std::string BoundSoFar(std::int32_t members) { return Concat(" ", members, " bound; "); }

}  // namespace muster
