#pragma once

#include <cstddef>
#include <cstdint>

namespace muster {

inline constexpr std::size_t kMaxInputBytes = std::size_t{64} << 20;
// The most items that one query gives.
inline constexpr std::int32_t kLargestPage = 10'000;

}  // namespace muster
