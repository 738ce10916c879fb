#pragma once

#include <cstdint>

#include "base/enum_names.h"

namespace muster {

// What a cursor tells the host to do.
enum class NextRead : std::uint8_t { kList, kWatch, kRelist };
constexpr auto EnumNames(NextRead) { return Names("list", "watch", "relist"); }

}  // namespace muster
