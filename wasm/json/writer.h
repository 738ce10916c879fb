#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/enum_names.h"

namespace muster::json {

// Rounded to six decimals, so that no build's last binary digit can show.
std::string FormatNumber(double number);

// Appends compact JSON to a string, escaped as Go's encoder does it: <, >, &, U+2028 and U+2029
// become \u escapes, and invalid UTF-8 becomes U+FFFD.
class Writer {
 public:
  explicit Writer(std::string& text) : text_(text) {}

  void Object(auto&& write_members) { Nest('{', write_members, '}'); }
  void Array(auto&& write_elements) { Nest('[', write_elements, ']'); }

  // The key may be any text.
  Writer& Key(std::string_view key) {
    String(key, /*is_key=*/true);
    return *this;
  }

  void Value(std::string_view text) { String(text, /*is_key=*/false); }
  void Value(std::nullptr_t) { Raw("null"); }
  void Value(const char* text) { Value(std::string_view(text)); }
  void Value(std::floating_point auto number) { Raw(FormatNumber(number)); }
  void Value(std::same_as<bool> auto flag) { Raw(flag ? "true" : "false"); }
  void Value(NamedEnum auto value) { Value(NameOf(value)); }
  template <std::integral T>
    requires(!std::same_as<T, bool>)
  void Value(T number) {
    Integer(static_cast<std::int64_t>(number));
  }

  // A value that is JSON already.
  void Raw(std::string_view json);

  void Field(std::string_view key, const auto& value) { Key(key).Value(value); }

  // Each leaves the member out if there is nothing to say.
  void FieldIfSet(std::string_view key, std::string_view text) {
    if (!text.empty()) Field(key, text);
  }
  template <typename T>
  void FieldIfSet(std::string_view key, const std::optional<T>& value) {
    if (value) Field(key, *value);
  }

 private:
  void Nest(char opener, auto& write_contents, char closer) {
    Open(opener);
    write_contents();
    Close(closer);
  }
  void Open(char bracket);
  void Close(char bracket);
  // Makes room for a value of that size, after a comma if it needs one.
  char* BeginValue(std::size_t size);
  // `is_key` adds the colon.
  void String(std::string_view text, bool is_key);
  void Integer(std::int64_t number);

  std::string& text_;
  bool needs_comma_ = false;
};

// The text of one object, whose members `write_members(writer)` gives.
std::string ObjectText(auto&& write_members) {
  std::string text;
  Writer out(text);
  out.Object([&] { write_members(out); });
  return text;
}

}  // namespace muster::json
