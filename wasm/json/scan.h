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
const char* SkipPlainText(const char* at, const char* end);

// The same among the next kShortString bytes, or else the byte after them.
inline constexpr std::ptrdiff_t kShortString = 2 * Lanes::kSize;
inline const char* SkipShortText(const char* at) {
  const std::uint32_t stops = Lanes(at).NotPlainText() | Lanes(at + Lanes::kSize).NotPlainText()
                                                             << Lanes::kSize;
  return at + std::countr_zero(stops);
}

// The length of the well-formed UTF-8 sequence that starts `text` with a non-ASCII byte, or 0.
std::size_t Utf8Length(std::string_view text);

// From just inside a string to just past it, appending its characters. Checks escapes and UTF-8.
Scanned DecodeString(const char* at, const char* end, std::string& decoded);

// From an opening quote to just past its partner. Checks only that it is on the same line.
Scanned SkipString(const char* at, const char* end);

Scanned SkipNumber(const char* at, const char* end);

// From an opening bracket to just past its partner, 64 bytes a step. Checks that brackets pair up
// and that every string ends on its line, and nothing else.
Scanned SkipNested(const char* at, const char* end);

}  // namespace muster::json
