#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "base/time.h"

namespace muster {

// Durations, in buckets whose bounds double from 1 ms, as those of upstream's metrics do.
struct Histogram {
  std::vector<std::int64_t> counts;  // Element i: longer than 2^(i-1) ms, and at most 2^i.
  Millis sum = 0;

  void Observe(Millis duration) {
    const auto bucket = static_cast<std::size_t>(
        std::bit_width(static_cast<std::uint64_t>(std::max<Millis>(duration, 1) - 1)));
    if (bucket >= counts.size()) counts.resize(bucket + 1);
    ++counts[bucket];
    sum += duration;
  }
};

struct DurationsByResult {
  Histogram success;
  Histogram error;

  void Observe(bool succeeded, Millis duration) { (succeeded ? success : error).Observe(duration); }
};

}  // namespace muster
