// What a number in a snapshot may be, by its type and the name that it is stored under. The bounds
// admit all that the module can write, and keep its arithmetic from overflowing on anything else.
#pragma once

#include <concepts>
#include <cstdint>
#include <string_view>

#include "base/time.h"

namespace muster::archive {

template <std::signed_integral T>
constexpr bool IsWithinBounds(T number, std::string_view name) {
  // Far above any time or count, and far below where a sum of a few would overflow.
  constexpr T kUsual = T{1} << (sizeof(T) == 8 ? 53 : 29);
  if (number >= 0 && number <= kUsual) return true;
  const auto is_one_of = [&](const auto&... names) { return ((name == names) || ...); };
  if (number < 0) return name == "priority";
  if constexpr (sizeof(T) == 8) {
    return is_one_of("cpu", "memory", "extended", "unlimited", "defaultCpu", "generation",
                     "seed") ||
           (number == kNever && is_one_of("deadline", "stallsAt", "expires", "created", "due",
                                          "givesUpAt", "nextCleanup", "start", "nextGreeting"));
  } else {
    // Only what is counted up needs the room. The rest are settings and users' values.
    return !is_one_of("failures", "throttles", "expiries", "wakes", "rounds", "lapses",
                      "bindingsInARow");
  }
}

// These wrap around.
constexpr bool IsWithinBounds(std::unsigned_integral auto /*number*/, std::string_view /*name*/) {
  return true;
}

// Percentages, factors, rates and tokens.
constexpr bool IsWithinBounds(double number, std::string_view /*name*/) {
  return number >= 0 && number <= 0x1p32;
}

}  // namespace muster::archive
