#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

namespace muster {

// A Unix time or a duration, in milliseconds. The core has no clock: time is always passed in.
using Millis = std::int64_t;

inline constexpr Millis kSecond = 1000;
inline constexpr Millis kMinute = 60 * kSecond;
inline constexpr Millis kHour = 60 * kMinute;
inline constexpr Millis kDay = 24 * kHour;
inline constexpr Millis kNever = std::numeric_limits<Millis>::max();
// The end of the year 9999, where RFC 3339 ends. Adding a duration to it cannot overflow.
inline constexpr Millis kLatestTime = 253'402'300'799'999;

// A pause that is multiplied by `factor` after each failure.
struct Backoff {
  Millis first;
  Millis factor;
  Millis longest;

  [[nodiscard]] constexpr Millis After(std::int64_t earlier_failures) const {
    Millis pause = first;
    for (; earlier_failures > 0 && pause < longest; --earlier_failures) pause *= factor;
    return std::min(pause, longest);
  }
};

}  // namespace muster
