#pragma once

#include <cstddef>
#include <iterator>
#include <string>

#include "base/text.h"

namespace muster {

// "a, b, c", or the first few "and 7 more".
std::string SomeOf(const auto& names, std::size_t most = 8) {
  std::string text;
  std::size_t shown = 0;
  for (const auto& name : names) {
    if (shown == most) return Concat(text, " and ", std::size(names) - most, " more");
    text += Concat(shown++ == 0 ? "" : ", ", name);
  }
  return text;
}

}  // namespace muster
