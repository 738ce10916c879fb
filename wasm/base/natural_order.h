#pragma once

#include <algorithm>
#include <string_view>

#include "base/text.h"

namespace muster {

// As by `<`, but of two numbers in the same place the shorter comes first: "n2" is before "n10".
constexpr bool IsNaturallyLess(std::string_view one, std::string_view other) {
  const auto [mine, theirs] = std::ranges::mismatch(one, other);
  const auto my_digits = std::find_if_not(mine, one.end(), IsDigit) - mine;
  const auto their_digits = std::find_if_not(theirs, other.end(), IsDigit) - theirs;
  const bool within_number = mine != one.begin() && IsDigit(mine[-1]);
  if (my_digits != their_digits && (within_number || (my_digits > 0 && their_digits > 0)))
    return my_digits < their_digits;
  return one < other;
}

}  // namespace muster
