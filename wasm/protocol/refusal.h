#pragma once

#include <cstdint>

#include "base/enum_names.h"

namespace muster {

// Why a pod is turned away, or its reservation given up.
enum class Refusal : std::uint8_t {
  kInvalidGroup,
  kUnknownMinimum,
  kTooFewMembers,
  kBackingOff,
  kOtherGangFirst,
  kDeadline,
  kPodDeleted,
  kPodGated,
  kPodUnknown,
  kGroupChanged,
  kNodeUnavailable,
  kBindingElsewhere,
  kNotLeader,
  kNotPlanned,
  kDoesNotFit,
  kNeverFits,
  kNodeNotOffered,
  kPlanLost,
  kRoomTaken,
  kNoQuota,
};
constexpr auto EnumNames(Refusal) {
  return Names("invalid_group", "unknown_minimum", "too_few_members", "backing_off",
               "other_gang_first", "gang_timeout", "pod_deleted", "pod_gated", "pod_unknown",
               "group_changed", "node_unavailable", "binding_elsewhere", "not_leader",
               "not_planned", "does_not_fit", "never_fits", "node_not_offered", "plan_lost",
               "room_taken", "no_quota");
}

}  // namespace muster
