// Writes protobuf's wire format.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/text.h"

namespace muster::fuzz::wire {

inline std::string Varint(std::uint64_t value) {
  std::string bytes;
  for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
  return bytes + static_cast<char>(value);
}

inline std::string Integer(std::uint64_t number, std::uint64_t value) {
  return Varint(number << 3) + Varint(value);
}

// A string, or a message from its fields.
std::string Field(std::uint64_t number, const auto&... parts) {
  const std::string bytes = Concat(parts...);
  return Varint(number << 3 | 2) + Varint(bytes.size()) + bytes;
}

inline std::string Entry(std::uint64_t number, std::string_view key, std::string_view value) {
  return Field(number, Field(1, key), Field(2, value));
}

}  // namespace muster::fuzz::wire
