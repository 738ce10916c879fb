#pragma once

#include <vector>

#include "cache/pod_store.h"
#include "calls/call_queue.h"
#include "engine/config.h"
#include "gangs/gangs.h"
#include "groups/group_manager.h"
#include "load/load_tracker.h"
#include "load/publisher.h"
#include "routing/router.h"
#include "watch/leadership.h"
#include "watch/sources.h"

namespace muster {

// The components, which do not know one another, and the one path by which a change to a pod, a
// node or a group object reaches all of them.
struct Cluster {
  Cluster() = default;
  Cluster(const Cluster&) = delete;
  Cluster& operator=(const Cluster&) = delete;

  // A pod with a known name and a new UID is a deletion and an addition. `listed` says that it
  // comes from a list.
  Status SetPod(Pod pod, bool listed = false);
  // `gone` may be stale, or have only a name. With another UID it is about an earlier pod.
  void DeletePod(const Pod& gone);
  Status SetNode(Node node);
  void DeleteNode(const Symbol& name);
  Status SetGroupObject(GroupObject object);
  void DeleteGroupObject(const GroupObject& gone);
  void SetLease(Lease lease);

  // An empty node forgets. Both ignore a pod that is bound.
  void Assume(Pod& pod, const Symbol& node);
  void NoteAnswer(Pod& pod, Answer answer);

  // The record of an operation's pod, or null. A whole pod that is new is added, unless pods come
  // from a watch: a late call must not revive a deleted pod.
  Result<Pod*> Resolve(const PodArgument& argument);

  // Whether every configured source has been listed once.
  [[nodiscard]] bool Synced() const;
  [[nodiscard]] bool Leads() const { return leadership.MayWrite(now); }
  // Whether the module may decide on gangs, and write of its own accord.
  [[nodiscard]] bool InCharge() const { return Synced() && Leads(); }

  Config config;
  Millis now = 0;
  Jitter jitter;
  Sources sources;
  Leadership leadership{config.lease};
  PodStore pods;
  GroupManager groups;
  Gangs gangs{pods, groups, config.gang_timeout};
  LoadTracker load{config.scoring};
  LoadPublisher publisher{load, config.scoring};
  Router router;
  CallQueue calls{pods, jitter};

  // Changes that reservations have yet to react to.
  struct PodChange {
    Symbol uid;
    bool deleted;
  };
  std::vector<PodChange> changed_pods;
  std::vector<Symbol> lost_nodes;

 private:
  void Announce(const Pod* before, const Pod* after, bool listed);
  void EditNotes(Pod& pod, auto&& edit);
};

}  // namespace muster
