#pragma once

#include <cstdint>

#include "base/time.h"

namespace muster {

// SplitMix64: the same sequence for a seed in every build, which <random> does not promise.
struct Jitter {
  std::uint64_t state = 0;

  std::uint64_t Next() {
    std::uint64_t bits = state += 0x9E3779B97F4A7C15;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
  }

  // Lengthens a pause by 0 to 10 %, so that retries that failed together do not return together.
  Millis Stretch(Millis pause) {
    return pause + static_cast<Millis>(Next() % static_cast<std::uint64_t>(pause / 10 + 1));
  }
};

}  // namespace muster
