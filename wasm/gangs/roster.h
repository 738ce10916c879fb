#pragma once

#include <span>
#include <vector>

#include "gangs/gang.h"
#include "groups/group_manager.h"
#include "plan/job.h"
#include "queue/accounts.h"
#include "queue/ask.h"

namespace muster {

// A group as the planner and the queue see it.
struct Roster {
  Job job;
  std::vector<std::vector<const Pod*>> members;  // For each pod set, by rank.
};

MemberKind KindOf(const Pod& pod, const Cache& cache, std::span<const Exclusion> exclusions);

// The group must exist. The job has no pod set if no member waits for our scheduler.
Roster RosterOf(const Cache& cache, const GroupManager& groups, const GroupKey& key,
                const std::vector<Exclusion>& exclusions);
Ask AskOf(const Roster& roster, const Accounts& accounts);

Turn TurnOf(const GroupManager& groups, const GroupKey& key, Millis since);

}  // namespace muster
