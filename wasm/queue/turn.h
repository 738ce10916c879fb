#pragma once

#include <compare>
#include <cstdint>
#include <tuple>

#include "base/time.h"
#include "protocol/group_key.h"

namespace muster {

// A job's place in the order of its own queue. The lesser goes first.
struct Turn {
  bool is_split = false;  // It has members that run for nothing until the rest can join them.
  std::int32_t priority = 0;
  Millis created = 0;
  Millis since = 0;  // When it began to wait. A creation time has whole seconds only.
  GroupKey job;
  Millis run_time = 0;  // Has no bearing on the order. 0 if it is not known.

  // If it starts now, allowing for the time that starting takes.
  [[nodiscard]] Millis LatestEnd(Millis now) const {
    return run_time > 0 ? now + kSecond + run_time : kNever;
  }

  bool operator==(const Turn&) const = default;
  std::strong_ordering operator<=>(const Turn& other) const {
    return std::tie(other.is_split, other.priority, created, since, job) <=>
           std::tie(is_split, priority, other.created, other.since, other.job);
  }
};

// A job's place among the jobs of all queues, as their shares now stand.
struct Precedence {
  Turn turn;
  Symbol queue;
  bool borrows = false;
  double share = 0;

  // It is no strict order over several jobs of each queue: a small one may be within the guarantee
  // behind a large one that is not.
  [[nodiscard]] bool GoesBefore(const Precedence& other) const {
    if (queue == other.queue || turn.is_split != other.turn.is_split) return turn < other.turn;
    return std::tie(borrows, share, turn) < std::tie(other.borrows, other.share, other.turn);
  }
};

}  // namespace muster
