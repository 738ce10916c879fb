#pragma once

#include <compare>
#include <cstdint>
#include <tuple>

#include "base/time.h"
#include "protocol/group_key.h"

namespace muster {

// A job's place in the order. The lesser goes first.
struct Turn {
  bool is_split = false;  // It has members that run for nothing until the rest can join them.
  std::int32_t priority = 0;
  Millis created = 0;
  Millis since = 0;  // When it began to wait. A creation time has whole seconds only.
  GroupKey job;

  bool operator==(const Turn&) const = default;
  std::strong_ordering operator<=>(const Turn& other) const {
    return std::tie(other.is_split, other.priority, created, since, job) <=>
           std::tie(is_split, priority, other.created, other.since, other.job);
  }
};

}  // namespace muster
