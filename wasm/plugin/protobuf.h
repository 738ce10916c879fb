#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace muster::protobuf {

// A view of one message in protobuf's wire format. An absent field reads as empty or 0. Nothing
// outside the bytes is ever read: a malformed field ends the message.
class Message {
 public:
  explicit Message(std::string_view bytes) : bytes_(bytes) {}

  // These take a field's first occurrence, since Kubernetes writes a singular field only once.
  [[nodiscard]] Message Child(std::uint32_t number) const { return Message(String(number)); }
  [[nodiscard]] std::string_view String(std::uint32_t number) const { return First(number).bytes; }
  [[nodiscard]] std::int64_t Int64(std::uint32_t number) const {
    return static_cast<std::int64_t>(First(number).varint);
  }

  // Calls `on_child(message)` for each element of a repeated field.
  void ForEach(std::uint32_t number, auto&& on_child) const {
    std::string_view rest = bytes_;
    while (const auto field = TakeNext(rest, number)) on_child(Message(field->bytes));
  }

  // Calls `on_entry(key, value)` for each entry of a map with string keys.
  void ForEachEntry(std::uint32_t number, auto&& on_entry) const {
    ForEach(number, [&](Message entry) { on_entry(entry.String(1), entry.String(2)); });
  }

 private:
  struct Field {
    std::uint64_t varint = 0;
    std::string_view bytes;
  };

  // Consumes `rest` up to the end of the next field with that number.
  static std::optional<Field> TakeNext(std::string_view& rest, std::uint32_t number);
  [[nodiscard]] Field First(std::uint32_t number) const;

  std::string_view bytes_;
};

}  // namespace muster::protobuf
