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
  bool is_passing = false;  // It is expected to be out of date within seconds.

  bool operator==(const Report&) const = default;
};

// What a report says of a job that waits in the queue: its verdict as it now stands, or the whole
// answer that its pods have last been given.
enum class Figures : std::uint8_t { kLatest, kAnnounced };

// What planning has to say of a gang.
struct Outlook {
  bool is_planned = false;        // So what the scheduler says of its members is out of date.
  std::optional<Report> verdict;  // If it is known that it must wait.
  Symbol unknown_level;           // A label that its topology names, and that no node has.
  bool hides_rival = false;
  std::string remarks;  // On what it says to the queue, each with "; " in front.
};

// Nothing for a group that has no live member, or that is no gang and has no verdict.
std::optional<Report> Describe(const Group& group, const Minimum& minimum, const Gang& gang,
                               const Outlook& outlook);

std::string RemarkOnRunTime(const Symbol& bad_run_time);

// "Insufficient cpu" from "0/3 nodes are available: 3 Insufficient cpu. preemption: ...".
std::string CauseIn(std::string_view scheduler_message);

}  // namespace muster
