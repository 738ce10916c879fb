// At whose cost a job can start now.
#pragma once

#include <cstdint>
#include <vector>

#include "preempt/candidates.h"
#include "queue/dispatcher.h"

namespace muster {

struct Victims {
  std::vector<const Pod*> pods;  // By UID. None unless the job then has a whole plan.
  Dispatcher::Preemption preemption;
};

// What keeps pods from being evicted, beyond what the cache shows.
struct Restraints {
  SparedUntil spared_until;
  bool knows_budgets = true;
};

// Pods that are leaving anyway count as gone, so nobody is chosen for room that is on its way. The
// job keeps off all that `duty` has reserved.
Victims ChooseVictims(const JobQueue::Entry& preemptor, const Reservations::Duty& duty,
                      const Situation& situation, const Restraints& restraints,
                      std::int64_t& steps);

}  // namespace muster
