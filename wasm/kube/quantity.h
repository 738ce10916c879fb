#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace muster {

// The unit of a parsed quantity, as the number of decimals that it keeps.
enum class Scale : std::uint8_t { kWhole = 0, kMilli = 3, kNano = 9 };

// Parses a Kubernetes quantity such as "250m", "1.5Gi" or "12e6", exactly. The result is rounded
// away from zero, and saturates at the range of 64 bits.
std::optional<std::int64_t> ParseQuantity(std::string_view text, Scale scale);

}  // namespace muster
