#pragma once

#include <cstdint>
#include <string>

#include "base/enum_names.h"

namespace muster {

// Why a job has no plan.
struct Verdict {
  enum class Kind : std::uint8_t {
    kDoesNotFit,  // Proven, for now.
    kNeverFits,   // Proven, even if every other pod left.
    kUnknown,     // No node is known, or the search ran out of steps.
    kReserved,    // It fits only in room that is kept for a job that goes before it.
    // The rest are the queue's.
    kPreempting,
    kQueueFull,   // Its queue has too little of its quota left.
    kAboveLimit,  // Or too little even if it ran nothing else.
    kUnknownQueue,
  };

  Kind kind = Kind::kUnknown;
  std::string why;         // What is short, and where.
  std::uint32_t pool = 0;  // The same for jobs that wait for the same nodes, or the same quota.

  bool operator==(const Verdict&) const = default;
};
constexpr auto EnumNames(Verdict::Kind) {
  return Names("doesNotFit", "neverFits", "unknown", "reserved", "preempting", "queueFull",
               "aboveLimit", "unknownQueue");
}

}  // namespace muster
