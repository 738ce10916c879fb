#pragma once

#include <vector>

#include "cache/cache.h"
#include "calls/call_queue.h"
#include "engine/config.h"
#include "engine/events.h"
#include "engine/reclaimer.h"
#include "gangs/gangs.h"
#include "groups/group_manager.h"
#include "load/load_tracker.h"
#include "load/publisher.h"
#include "routing/router.h"
#include "watch/cursor.h"
#include "watch/leadership.h"

namespace muster {

// The components, wired together. It hands each change of the cache on to all that follow it.
struct Components final : Cache::Observer {
  Components() = default;
  Components(const Components&) = delete;
  Components& operator=(const Components&) = delete;

  void OnPodChanged(const Pod* before, const Pod* after, Cause cause) override;
  void OnNodeChanged(const Node* before, const Node* after) override;
  void OnObjectChanged(const OtherObject* before, const OtherObject* after) override;
  // A pod that was never seen can still be expected, have calls, or be reserved.
  void OnUnseenPodDeleted(const Pod& gone);
  // After `config` has been set.
  void OnConfigured();

  // Whether every configured source has been listed once. The disruption budgets do not count here
  // or below: they hold up only preemption.
  [[nodiscard]] bool Synced() const;
  // And none is failing.
  [[nodiscard]] bool Ready() const;
  // False while the budgets are a source that has not been listed, or is failing.
  [[nodiscard]] bool KnowsBudgets() const;
  [[nodiscard]] bool Leads() const { return leadership.MayWrite(now); }
  // Whether the module may decide on gangs, and write of its own accord.
  [[nodiscard]] bool InCharge() const { return Synced() && Leads(); }

  Config config;
  Millis now = 0;
  Jitter jitter;
  WatchCursors cursors;
  Leadership leadership{config.lease};
  Cache cache{config.limits, *this};
  GroupManager groups{cache, {config.scheduler_names, config.gangs.planning}};
  LoadTracker load{cache, config.scoring};
  LoadPublisher publisher{cache, load, config.scoring};
  Router router;
  CallQueue calls{cache, jitter};
  Gangs gangs{cache, groups, load, config.gangs};
  Reclaimer reclaimer{cache, groups};
  Events events;

  // Changes that the bind calls have yet to react to. They write to the cache, and so must wait
  // until it has told everyone of the change.
  struct PodChange {
    Symbol uid;
    bool deleted;
  };
  std::vector<PodChange> changed_pods;
  std::vector<Symbol> lost_nodes;
  std::vector<Symbol> changed_nodes;  // Or the room on them.
};

}  // namespace muster
