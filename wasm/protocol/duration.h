#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <string_view>

#include "base/time.h"
#include "json/reader.h"

namespace muster {

// Parses a duration as Kubernetes' tools take it: "500ms", "90s", "1.5h" or "2m30s". It takes
// days too, as in "2d".
inline std::optional<Millis> ParseDuration(std::string_view text) {
  const auto take = [&](std::string_view characters) {
    const std::string_view taken = text.substr(0, text.find_first_not_of(characters));
    text.remove_prefix(taken.size());
    return taken;
  };
  double total = 0;
  do {
    const auto count = json::ParseNumber(take("0123456789."));
    const std::string_view unit = take("dhms");
    const Millis length = unit == "ms"  ? 1
                          : unit == "s" ? kSecond
                          : unit == "m" ? kMinute
                          : unit == "h" ? kHour
                          : unit == "d" ? kDay
                                        : 0;
    if (!count || length == 0) return std::nullopt;
    total += *count * static_cast<double>(length);
  } while (!text.empty());
  return total <= kLatestTime ? std::optional(static_cast<Millis>(std::round(total)))
                              : std::nullopt;
}

}  // namespace muster
