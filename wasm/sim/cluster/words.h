#pragma once

#include <string>
#include <string_view>

#include "base/names.h"

namespace muster::sim {

inline std::string LowerCase(std::string_view text) {
  std::string lower;
  for (const char c : text) lower += IsAlphanumeric(c) ? static_cast<char>(c | ' ') : c;
  return lower;
}

// The same for "Run Time" and "run_time".
inline std::string LettersOf(std::string_view text) {
  std::string letters = LowerCase(text);
  std::erase_if(letters, [](char c) { return !IsAlphanumeric(c); });
  return letters;
}

}  // namespace muster::sim
