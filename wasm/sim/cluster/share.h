#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "json/reader.h"
#include "sim/cluster/objects.h"

namespace muster::sim {

// A number of pods, or a percentage of them.
struct Share {
  std::int64_t amount = 25;
  bool is_percent = true;

  [[nodiscard]] std::int32_t Of(std::int32_t pods, bool rounds_up) const {
    return static_cast<std::int32_t>(is_percent ? (amount * pods + (rounds_up ? 99 : 0)) / 100
                                                : amount);
  }
};

inline Share ReadShare(json::Reader& in) {
  std::string_view text = in.StringOrNumber();
  const bool is_percent = text.ends_with('%');
  const auto amount =
      ParseInteger<std::int32_t>(text.substr(0, text.size() - (is_percent ? 1 : 0)));
  if (!amount || *amount < 0) in.Fail(Concat(Quote(text), " is neither a number nor a percentage"));
  return {std::min(amount.value_or(0), is_percent ? 10'000 : kMostPods), is_percent};
}

}  // namespace muster::sim
