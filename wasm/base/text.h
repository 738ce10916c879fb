#pragma once

#include <charconv>
#include <concepts>
#include <cstddef>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include "base/time.h"

namespace muster {

inline void Append(std::string& text, std::string_view part) { text += part; }
void Append(std::string& text, std::integral auto number) { text += std::to_string(number); }

// Joins strings and integers.
std::string Concat(const auto&... parts) {
  std::string text;
  (Append(text, parts), ...);
  return text;
}

// Cuts UTF-8 text to `size` bytes and an ellipsis, without splitting a character.
inline std::string Shorten(std::string_view text, std::size_t size) {
  if (text.size() <= size) return std::string(text);
  while (size > 0 && (static_cast<unsigned char>(text[size]) & 0xC0) == 0x80) --size;
  return Concat(text.substr(0, size), "...");
}

// Quotes a user's value for an error message.
inline std::string Quote(std::string_view text) { return Concat("\"", Shorten(text, 80), "\""); }

// "1 pod", "2 pods".
inline std::string CountOf(std::int64_t count, std::string_view noun) {
  if (count == 1) return Concat("1 ", noun);
  return Concat(count, " ", noun, noun.ends_with('s') ? "es" : "s");
}

// "250ms", "5s" or "2m30s".
inline std::string FormatDuration(Millis duration) {
  if (duration < kSecond) return Concat(duration, "ms");
  const Millis seconds = (duration + kSecond / 2) / kSecond;
  if (seconds < 60) return Concat(seconds, "s");
  return Concat(seconds / 60, "m", seconds % 60 == 0 ? "" : Concat(seconds % 60, "s"));
}

constexpr bool IsDigit(char c) { return c >= '0' && c <= '9'; }

// The decimal number that is the whole of `text`, if it fits.
template <std::integral Integer>
std::optional<Integer> ParseInteger(std::string_view text) {
  // from_chars guards against overflow with a 128-bit product, which WebAssembly has to emulate.
  if (!text.empty() && text.size() <= std::numeric_limits<Integer>::digits10) {
    Integer small = 0;
    std::size_t digits = 0;
    for (; digits < text.size() && IsDigit(text[digits]); ++digits)
      small = static_cast<Integer>(small * 10 + static_cast<Integer>(text[digits] - '0'));
    if (digits == text.size()) return small;
  }
  Integer value = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  return stop == end && error == std::errc() ? std::optional(value) : std::nullopt;
}

}  // namespace muster
