// A gang's states, and every way from one to another. A pod that is in no gang, once it has had to
// wait, goes through them as a gang of one.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>

#include "base/enum_names.h"

namespace muster {

enum class GangState : std::uint8_t {
  kIdle,        // No member could start: all have their nodes, or too few exist.
  kWaiting,     // For a plan; or, under the verdict Unknown, for the scheduler's first bind call.
  kClaimed,     // It has a plan. Its members are woken, steered to their nodes and held there.
  kHolding,     // It has no plan, and holds what the scheduler finds, up to a deadline.
  kYielding,    // It has let go for a gang that goes first, until that one is done.
  kBackingOff,  // It has failed, and rests.
};
constexpr auto EnumNames(GangState) {
  return Names("idle", "waiting", "claimed", "holding", "yielding", "backingOff");
}

enum class GangEvent : std::uint8_t {
  kMembersWait,   // Enough of them.
  kNothingWaits,  // Or too few to start.
  kPlanned,
  kHeldWithoutPlan,
  kAttemptEnded,   // Every member that it had room for has been sent to be bound, or has left.
  kPlanLost,       // And no other has been found around the members that it holds.
  kAttemptFailed,  // It ran out of time or of members, or the scheduler ruled its nodes out.
  kOutranked,
  kRivalDone,
  kRivalDoneEarly,  // Before the end of the rest that it owes.
  kRested,
  kForgiven,  // Its minimum has changed, or it has come to be complete.
};

// Nothing if the event cannot happen in that state.
constexpr std::optional<GangState> StateAfter(GangState state, GangEvent event) {
  using enum GangState;
  using enum GangEvent;
  struct Transition {
    GangState from;
    GangEvent event;
    GangState to;
  };
  constexpr auto kTransitions = std::to_array<Transition>({
      {kIdle, kMembersWait, kWaiting},         {kIdle, kHeldWithoutPlan, kHolding},

      {kWaiting, kNothingWaits, kIdle},        {kWaiting, kPlanned, kClaimed},
      {kWaiting, kHeldWithoutPlan, kHolding},  {kWaiting, kAttemptFailed, kBackingOff},

      {kClaimed, kAttemptEnded, kIdle},        {kClaimed, kPlanLost, kIdle},
      {kClaimed, kAttemptFailed, kBackingOff}, {kClaimed, kOutranked, kYielding},

      {kHolding, kAttemptEnded, kIdle},        {kHolding, kAttemptFailed, kBackingOff},
      {kHolding, kOutranked, kYielding},

      {kYielding, kRivalDone, kIdle},          {kYielding, kRivalDoneEarly, kBackingOff},
      {kYielding, kRested, kYielding},         {kYielding, kForgiven, kIdle},

      {kBackingOff, kRested, kIdle},           {kBackingOff, kForgiven, kIdle},
  });
  const auto found = std::ranges::find_if(kTransitions, [&](const Transition& each) {
    return each.from == state && each.event == event;
  });
  return found != kTransitions.end() ? std::optional(found->to) : std::nullopt;
}

}  // namespace muster
