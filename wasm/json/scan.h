// The byte-level steps of reading and writing JSON.
#pragma once

#include <bit>
#include <cstddef>
#include <string>
#include <string_view>

#include "json/lanes.h"

namespace muster::json {

// The deepest nesting within a skipped value.
inline constexpr std::size_t kMaxDepth = 128;

// Where a scan stopped: just past its token, or at the problem.
struct Scanned {
  const char* at;
  const char* problem = nullptr;
};

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
inline constexpr const char* kUnexpectedEnd = "the message ends before it is complete";

constexpr bool IsSpace(char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; }

// The first quote, backslash, control character or non-ASCII byte, or `end`.
inline const char* SkipPlainText(const char* at, const char* end) {
  for (; end - at >= static_cast<std::ptrdiff_t>(Lanes::kSize); at += Lanes::kSize) {
    if (const auto stops = Lanes(at).NotPlainText()) return at + std::countr_zero(stops);
  }
  while (at != end && static_cast<signed char>(*at) >= 0x20 && *at != '"' && *at != '\\') ++at;
  return at;
}

// The length of the well-formed UTF-8 sequence that starts `text` with a non-ASCII byte, or 0.
std::size_t Utf8Length(std::string_view text);

// From just inside a string to just past it, appending its characters. Checks escapes and UTF-8.
Scanned DecodeString(const char* at, const char* end, std::string& decoded);

Scanned SkipNumber(const char* at, const char* end);

// From an opening bracket to just past its partner, 64 bytes a step. Checks that brackets pair up
// and that every string ends on its line, and nothing else.
Scanned SkipNested(const char* at, const char* end);

}  // namespace muster::json
