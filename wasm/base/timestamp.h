#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/time.h"

namespace muster {

// Parses RFC 3339, with any offset. Digits past the millisecond are dropped.
std::optional<Millis> ParseTimestamp(std::string_view text);

// RFC 3339 in UTC and whole seconds, as Kubernetes writes a time.
std::string FormatTimestamp(Millis time);

}  // namespace muster
