#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "json/scan.h"

namespace muster::shim {

inline constexpr std::string_view kBase64Digits =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

// White space is ignored.
inline std::optional<std::string> DecodeBase64(std::string_view text) {
  std::string bytes;
  std::size_t bits = 0;
  int held = 0;
  for (const char c : text) {
    if (c == '=' || json::IsSpace(c)) continue;
    const std::size_t digit = kBase64Digits.find(c);
    if (digit == std::string_view::npos) return std::nullopt;
    bits = bits << 6 | digit;
    held += 6;
    if (held >= 8) bytes += static_cast<char>(bits >> (held -= 8));
  }
  return bytes;
}

inline std::string EncodeBase64(std::string_view bytes) {
  std::string text;
  std::size_t bits = 0;
  int held = 0;
  for (const char c : bytes) {
    bits = bits << 8 | static_cast<unsigned char>(c);
    for (held += 8; held >= 6;) text += kBase64Digits[bits >> (held -= 6) & 63];
  }
  if (held > 0) text += kBase64Digits[bits << (6 - held) & 63];
  return text.append((4 - text.size() % 4) % 4, '=');
}

}  // namespace muster::shim
