#include "plugin/protobuf.h"

namespace muster::protobuf {
namespace {

enum WireType : std::uint8_t { kVarint = 0, kFixed64 = 1, kLengthDelimited = 2, kFixed32 = 5 };

std::optional<std::uint64_t> TakeVarint(std::string_view& rest) {
  std::uint64_t value = 0;
  for (int shift = 0; shift < 64 && !rest.empty(); shift += 7) {
    const auto byte = static_cast<std::uint8_t>(rest.front());
    rest.remove_prefix(1);
    value |= std::uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) return value;
  }
  return std::nullopt;
}

// The length of a value that is not a varint.
std::optional<std::uint64_t> TakeLength(std::string_view& rest, std::uint64_t wire_type) {
  switch (wire_type) {
    case kLengthDelimited: return TakeVarint(rest);
    case kFixed64: return 8;
    case kFixed32: return 4;
    default: return std::nullopt;
  }
}

}  // namespace

std::optional<Message::Field> Message::TakeNext(std::string_view& rest, std::uint32_t number) {
  while (const auto tag = TakeVarint(rest)) {
    const std::uint64_t wire_type = *tag & 7;
    Field field;
    if (wire_type == kVarint) {
      const auto value = TakeVarint(rest);
      if (!value) break;
      field.varint = *value;
    } else {
      const auto length = TakeLength(rest, wire_type);
      if (!length || *length > rest.size()) break;
      field.bytes = rest.substr(0, static_cast<std::size_t>(*length));
      rest.remove_prefix(field.bytes.size());
    }
    if (*tag >> 3 == number) return field;
  }
  return std::nullopt;
}

Message::Field Message::First(std::uint32_t number) const {
  std::string_view rest = bytes_;
  return TakeNext(rest, number).value_or(Field{});
}

}  // namespace muster::protobuf
