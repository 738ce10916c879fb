#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/containers.h"
#include "base/enum_names.h"
#include "groups/lineages.h"
#include "objects/group_object.h"
#include "objects/pod.h"
#include "protocol/group_reason.h"
#include "protocol/stage.h"

namespace muster {

// Starts each refusal. The scheduler copies refusals into PodScheduled, so even after a restart
// Muster can tell the pods that it turned away from those that do not fit.
inline constexpr std::string_view kRefusalMark = "muster.sched: ";

Stage StageOf(const Pod& pod);

// A pending pod that Muster refused. The scheduler will not try it again until it is woken.
bool IsAsleep(const Pod& pod);

// Whether the scheduler has tried the pod and turned it down, and so may be letting it sleep.
bool WasTried(const Pod& pod);

// The scheduler's message if it shows the pod as unschedulable, whoever caused that.
const Symbol* UnschedulableMessage(const Pod& pod);
// That message, if the scheduler found no node by itself when it last tried the pod.
Symbol UnfitBecause(const Pod& pod);

// That of the job which a pod that is in no group makes up by itself.
inline GroupKey LoneKeyOf(const Pod& pod) {
  return {.ns = pod.ref.name.ns, .name = pod.ref.name.name, .replica_key = pod.ref.uid};
}

// What a pod adds to its group. An update that leaves this equal costs the group nothing.
struct Member {
  Member(const Pod& pod, GroupKey key, bool waits_for_us);
  bool operator==(const Member&) const = default;
  // Whether a plan for the one serves the other.
  [[nodiscard]] bool IsPlannedLike(const Member& other) const;
  // Nothing unless it is live, and has a workload.
  [[nodiscard]] std::optional<Lineages::Pod> InLineage() const;

  Membership membership;
  Interned<QueueTerms> terms;
  Millis created;
  Stage stage;
  std::optional<std::pair<Shape, Rank>> wish;  // If it waits for our scheduler.
  bool asleep;
  bool shows_completion;  // Its condition says that the group is, or once was, complete.
  Symbol unfit_because;   // The scheduler's message, if it found no room for the pod.
};

// How far the members of a group, or of one of its roles, have come.
struct Headcount {
  // Members that are bound and staying, and those that succeeded in a run that goes on.
  [[nodiscard]] std::int32_t Running() const {
    constexpr std::int64_t kPlenty = 1 << 30;
    return count[Stage::kBound] + static_cast<std::int32_t>(std::min(done, kPlenty));
  }
  [[nodiscard]] std::int32_t Placed() const { return Running() + count[Stage::kAssumed]; }
  [[nodiscard]] std::int32_t Schedulable() const { return Placed() + count[Stage::kPending]; }
  [[nodiscard]] std::int32_t Live() const {
    return count[Stage::kGated] + count[Stage::kPending] + count[Stage::kAssumed] +
           count[Stage::kBound];
  }

  EnumArray<Stage, std::int32_t> count;  // Live pods of an earlier incarnation are terminating.
  std::int64_t done = 0;                 // Have succeeded in a run that goes on.
  std::int32_t waiting = 0;              // For our scheduler.
};

// The minimum, as members state it.
struct StatedCounts {
  [[nodiscard]] bool empty() const { return by_unbound.empty() && by_bound.empty(); }

  Tally<std::int32_t> by_unbound;
  Tally<std::int32_t> by_bound;
};

// A group's members and running totals, so that no question about it has to visit the members.
struct Group : Headcount {
  struct Run {
    std::int32_t going = 0;  // Its pods that keep it so.
    std::int32_t succeeded = 0;
    std::int64_t succeeded_by_jobs = 0;  // They remember pods that are gone.
    Tally<Symbol> succeeded_roles;
  };

  // `change` is +1 or -1. A member must be taken out under the lineages that it was counted under.
  void Count(const Member& member, std::int32_t change);
  void Count(const JobStatus& job, std::int32_t change);

  [[nodiscard]] const Headcount& OfRole(const Symbol& role) const;
  // The longest that a live member states, or 0.
  [[nodiscard]] Millis RunTime() const { return run_times.empty() ? 0 : run_times.rbegin()->first; }

  HashSet<Symbol> members;
  Lineages lineages;
  std::map<Incarnation, Run> runs;
  std::map<Symbol, Headcount> roles;
  Tally<Symbol> leading_roles;  // Of members that have not finished.

  // Over the live members.
  StatedCounts overriding_counts;
  StatedCounts other_counts;
  Tally<RoleMinimum> role_minimums;
  EnumArray<Maker, std::int32_t> made_by;
  Tally<Symbol> bad_counts;
  Tally<Symbol> unfit_messages;
  Tally<TopologyRequest> topologies;
  Tally<Millis> run_times;
  Tally<Symbol> bad_run_times;
  Tally<Symbol> peer_queues;
  std::int32_t unfit = 0;
  std::int32_t asleep = 0;
  std::int32_t staged = 0;
  std::int32_t showing_completion = 0;

 private:
  void CountLive(const Member& member, std::int32_t change);
  void ChangeRole(const Symbol& role, auto&& change);
  void ChangeRun(const Incarnation& incarnation, auto&& change);
};

// How many members must start together, and how close.
struct Minimum {
  enum class Kind : std::uint8_t { kGang, kNoGang, kUnknown, kInvalid };

  Kind kind = Kind::kNoGang;
  std::int32_t count = 0;
  Millis timeout = 0;   // 0 unless the group object sets one.
  std::string problem;  // Why it is unknown or invalid.
  TopologyRequest topology;
  std::vector<RoleMinimum> roles;  // Among those members.
};

}  // namespace muster
