#pragma once

#include "plan/planner.h"
#include "plan/room.h"
#include "queue/accounts.h"
#include "queue/settings.h"
#include "queue/shares.h"

namespace muster {

// All that the queue looks at. In a forecast, `room`, `shares` and `now` are those of the future.
struct Situation {
  const Cache& cache;
  const GroupManager& groups;
  const Planner& planner;
  const Accounts& accounts;
  const QueueSettings& settings;
  const Room& room;
  const Shares& shares;
  Millis now = 0;
  bool has_queues = true;  // Without planning there is no quota and no reservation.
};

}  // namespace muster
