#pragma once

#include <cstdint>

#include "cache/node_info.h"
#include "plan/job.h"
#include "protocol/group_key.h"

namespace muster {

// All that a job's verdict depends on, but for its turn.
struct Ask {
  struct Size {
    Interned<Job> job;
    Usage request;

    bool operator==(const Size&) const = default;
  };

  Size whole;
  Size least;  // With no more members than it needs, and of those the smallest.
  Symbol queue;
  Symbol problem;  // Why it is in no queue.
  bool is_protected = false;
  bool may_preempt = false;
  GroupKey only_for;  // A job for which room is being made is like no other.

  static Ask For(const Job& job);

  [[nodiscard]] std::uint32_t hash() const { return HashAll(whole.job, queue, problem, only_for); }
  bool operator==(const Ask&) const = default;
};

}  // namespace muster
