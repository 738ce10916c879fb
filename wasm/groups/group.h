#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "base/containers.h"
#include "base/enum_names.h"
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

// What a pod adds to its group. An update that leaves this equal costs the group nothing.
struct Member {
  Member(const Pod& pod, GroupKey key, bool waits_for_us);
  bool operator==(const Member&) const = default;
  // Whether a plan for the one serves the other.
  [[nodiscard]] bool IsPlannedLike(const Member& other) const;

  Membership membership;
  Stage stage;
  std::optional<std::pair<Shape, Rank>> wish;  // If it waits for our scheduler.
  bool asleep;
  bool shows_completion;  // Its condition says that the group is, or once was, complete.
  Symbol unfit_because;   // The scheduler's message, if it found no room for the pod.
};

// A group's members and running totals, so that no question about it has to visit the members.
struct Group {
  struct Owner {
    std::int32_t live = 0;
    std::int32_t succeeded = 0;
  };

  void Add(const Symbol& uid, const Member& member);
  void Remove(const Symbol& uid, const Member& member);

  // Members that are bound and staying, and those that succeeded for an owner that has others left.
  [[nodiscard]] std::int32_t Running() const {
    return count[Stage::kBound] + succeeded_of_live_owners;
  }
  [[nodiscard]] std::int32_t Placed() const { return Running() + count[Stage::kAssumed]; }
  [[nodiscard]] std::int32_t Schedulable() const { return Placed() + count[Stage::kPending]; }
  [[nodiscard]] std::int32_t Live() const {
    return count[Stage::kGated] + count[Stage::kPending] + count[Stage::kAssumed] +
           count[Stage::kBound];
  }

  HashSet<Symbol> members;
  EnumArray<Stage, std::int32_t> count;
  std::map<Symbol, Owner> owners;
  std::int32_t succeeded_of_live_owners = 0;

  // Over the live members.
  Tally<std::int32_t> overriding_counts;
  Tally<std::int32_t> other_counts;
  Tally<Symbol> bad_counts;
  Tally<Symbol> unfit_messages;
  Tally<TopologyRequest> topologies;
  std::int32_t waiting = 0;  // For our scheduler.
  std::int32_t unfit = 0;
  std::int32_t asleep = 0;
  std::int32_t staged = 0;
  std::int32_t showing_completion = 0;

 private:
  void Count(const Member& member, std::int32_t change);
  void CountForOwner(const Symbol& owner, Owner change);
};

// How many members must start together, and how close.
struct Minimum {
  enum class Kind : std::uint8_t { kGang, kNoGang, kUnknown, kInvalid };

  Kind kind = Kind::kNoGang;
  std::int32_t count = 0;
  Millis timeout = 0;   // 0 unless the group object sets one.
  std::string problem;  // Why it is unknown or invalid.
  TopologyRequest topology;
};

}  // namespace muster
