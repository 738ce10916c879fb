#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "gangs/gang_rule.h"
#include "protocol/group_reason.h"

namespace muster {

// What a group waits for, as its members' GroupReady condition says it.
struct Report {
  bool ready = false;
  GroupReason reason = GroupReason::kNoGang;
  std::string message;

  bool operator==(const Report&) const = default;
};

// Nothing for a group that is no gang, or that has no live member.
std::optional<Report> Describe(const Group& group, const Minimum& minimum, const Gang& gang);

// "Insufficient cpu" from "0/3 nodes are available: 3 Insufficient cpu. preemption: ...".
std::string CauseIn(std::string_view scheduler_message);

}  // namespace muster
