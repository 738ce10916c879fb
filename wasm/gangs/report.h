#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "gangs/gang_rule.h"

namespace muster {

// What a group waits for, as its members' GroupReady condition says it.
struct Report {
  bool ready = false;
  std::string reason;
  std::string message;

  bool operator==(const Report&) const = default;
};

// Nothing for a group that is no gang, or that has no live member.
std::optional<Report> Describe(const Group& group, const Minimum& minimum, const Gang& gang);

// How the message of a Partial or Degraded gang gives its bound members.
std::string BoundSoFar(std::int32_t members);

// "Insufficient cpu" from "0/3 nodes are available: 3 Insufficient cpu. preemption: ...".
std::string CauseIn(std::string_view scheduler_message);

}  // namespace muster
