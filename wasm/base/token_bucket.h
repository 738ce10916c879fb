#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "base/time.h"

namespace muster {

struct Rate {
  double per_second;
  std::int32_t burst;
};

// Starts full. It counts the tokens that are missing, so the rate may change between calls.
struct TokenBucket {
  double spent = 0;
  Millis as_of = 0;

  // When a whole token is there; not after `now` if one is there already.
  [[nodiscard]] Millis NextToken(Rate rate) const {
    constexpr double kRoundingError = 1e-9;
    const double lacking = spent + 1 - rate.burst - kRoundingError;
    if (lacking <= 0) return 0;
    return as_of + static_cast<Millis>(std::ceil(lacking * kSecond / rate.per_second));
  }

  // Takes a token, on credit if there is none.
  void Take(Rate rate, Millis now) {
    const double refilled = static_cast<double>(now - as_of) * rate.per_second / kSecond;
    spent = std::max(spent - refilled, 0.0) + 1;
    as_of = now;
  }
};

}  // namespace muster
