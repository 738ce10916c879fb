#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "base/containers.h"
#include "gangs/gang_state.h"
#include "plan/job.h"
#include "queue/turn.h"

namespace muster {

// How far an attempt got.
struct Progress {
  std::int32_t placed = 0;
  std::int32_t unfit = 0;
  Symbol unfit_because;
  Symbol short_role;  // If only that kept it from its quorum.
};

// Nodes in which the cache saw room for a member, and which the scheduler still did not offer.
struct Exclusion {
  Shape shape;
  Interned<ClaimNames> volume_claims;
  Interned<NodeSet> nodes;

  [[nodiscard]] bool AppliesTo(const Pod& pod) const {
    return pod.shape == shape && pod.volume_claims == volume_claims;
  }
};

// A plan that is being carried out. Each member with a claim is either awaited or steered.
struct Start {
  TopologyRequest topology;  // As the gang asked for it when the plan was made.
  Symbol required_level;     // That, or else the one that its members' affinity comes to.
  GroupKey overtakes;        // The job in whose reserved room it is backfilled, if any.
  HashSet<Symbol> awaited;
  HashSet<Symbol> steered;     // Filter has sent them to their nodes.
  HashSet<Symbol> to_requeue;  // Of the awaited.
  // The scheduler may choose among all unclaimed room, because it knows better than the planner.
  bool is_loose = false;
  // It needs what the planner cannot count, such as devices, and another plan may need the same.
  bool may_have_rivals = false;
  // Its requeues name each member's node, which the scheduler then tries first and by itself.
  bool nominates = false;
  bool is_broken = false;  // It has lost a claim or a held member, and must be planned again.
  Millis planned_at = 0;
  Millis stalls_at = kNever;
  std::int64_t offered_in_vain = 0;  // Nodes, since a member was last steered.

  [[nodiscard]] bool empty() const { return awaited.empty() && steered.empty(); }
  // No claim may, once the scheduler keeps each member's room by its nomination.
  [[nodiscard]] bool MayMove(const Symbol& uid) const {
    return !nominates && awaited.contains(uid);
  }
};

// A group's struggle to start.
struct Gang {
  GangState state = GangState::kIdle;
  Millis first_seen = 0;  // While planning was on.
  bool was_complete = false;
  bool has_had_plan = false;  // While direct binding was on.
  std::int32_t requeues = 0;  // How often its members have been woken since one last came.

  // Its attempt, while it is kClaimed or kHolding.
  Turn turn;
  std::set<Symbol> held;
  Millis deadline = kNever;
  Start start;

  // What its failures have taught, under this minimum.
  std::int32_t minimum = 0;
  std::int32_t expiries = 0;
  Millis last_expiry = 0;
  std::optional<Progress> at_last_expiry;
  std::optional<Millis> hung_up_after;
  std::vector<Exclusion> exclusions;  // Until it next backs off.

  // While it is kBackingOff or kYielding.
  Millis backoff_began = 0;
  Millis backoff_until = 0;  // 0 when it owes no rest.
  std::optional<GroupKey> beaten_by;

  [[nodiscard]] bool MayHaveRivals() const {
    return state == GangState::kHolding || (state == GangState::kClaimed && start.may_have_rivals);
  }
};

}  // namespace muster
