#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "gangs/gang_rule.h"
#include "plan/verdict.h"
#include "protocol/group_reason.h"

namespace muster {

// What a group waits for, as its members' GroupReady condition says it.
struct Report {
  bool ready = false;
  GroupReason reason = GroupReason::kNoGang;
  std::string message;
  bool is_passing = false;  // It is expected to be out of date within seconds.

  bool operator==(const Report&) const = default;
};

// Those of a verdict: as they were last worked out, or as its pods were last told them.
enum class Figures : std::uint8_t { kLatest, kAnnounced };

// What planning has to say of a gang.
struct Outlook {
  bool is_planned = false;         // So what the scheduler says of its members is out of date.
  std::optional<Verdict> verdict;  // If it is known not to fit.
  Symbol unknown_level;            // A label that its topology names, and that no node has.
};

// Nothing for a group that is no gang, or that has no live member.
std::optional<Report> Describe(const Group& group, const Minimum& minimum, const Gang& gang,
                               const Outlook& outlook);

// "Insufficient cpu" from "0/3 nodes are available: 3 Insufficient cpu. preemption: ...".
std::string CauseIn(std::string_view scheduler_message);

}  // namespace muster
