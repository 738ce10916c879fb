#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace muster {

// How many of `size` steps it takes, in their order, until `holds()`; nothing if all are too few.
// No step may make that false again. `take(i, +1)` takes a step, and `take(i, -1)` undoes it. On
// return just those steps are taken, or all.
std::optional<std::size_t> ShortestPrefix(std::size_t size, auto&& take, auto&& holds) {
  std::size_t taken = 0;
  const auto move_to = [&](std::size_t count) {
    for (; taken < count; ++taken) take(taken, std::int32_t{+1});
    while (taken > count) take(--taken, std::int32_t{-1});
  };
  move_to(size);
  if (!holds()) return std::nullopt;
  std::size_t enough = size;
  for (std::size_t least = 0; least < enough;) {
    // Most answers are short, so it doubles before it halves.
    const std::size_t middle = std::min(least * 2, least + (enough - least) / 2);
    move_to(middle);
    if (holds()) enough = middle;
    else least = middle + 1;
  }
  move_to(enough);
  return enough;
}

}  // namespace muster
