#include "json/writer.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "json/scan.h"

namespace muster::json {
namespace {

constexpr auto kIsPlain = [] {
  std::array<bool, 256> plain{};
  for (std::size_t c = 0x20; c < 0x80; ++c) plain[c] = true;
  for (const char c : std::string_view("\"\\<>&")) plain[static_cast<unsigned char>(c)] = false;
  return plain;
}();

// Appends the character that starts `rest` and is not plain. Returns its length.
std::size_t AppendSpecial(std::string_view rest, std::string& text) {
  constexpr std::string_view kMeanings = "\"\\\b\f\n\r\t";
  constexpr std::string_view kLetters = "\"\\bfnrt";
  constexpr std::string_view kHex = "0123456789abcdef";
  const auto byte = static_cast<unsigned char>(rest.front());
  if (const auto index = kMeanings.find(rest.front()); index != std::string_view::npos) {
    text += {'\\', kLetters[index]};
    return 1;
  }
  if (byte < 0x80) {
    text += {'\\', 'u', '0', '0', kHex[byte >> 4], kHex[byte & 0xF]};
    return 1;
  }
  const std::string_view character = rest.substr(0, Utf8Length(rest));
  if (character.empty()) {
    text += "\\ufffd";
  } else if (character == "\u2028" || character == "\u2029") {
    text += character == "\u2028" ? "\\u2028" : "\\u2029";
  } else {
    text += character;
  }
  return std::max<std::size_t>(character.size(), 1);
}

}  // namespace

std::string FormatNumber(double number) {
  constexpr double kLargest = 9e18;  // Still fits 64 bits.
  constexpr std::int64_t kMillion = 1'000'000;
  if (std::isnan(number)) return "null";
  const double magnitude = std::min(std::abs(number), kLargest);
  const double floor = std::floor(magnitude);
  const auto millionths = static_cast<std::int64_t>(std::round((magnitude - floor) * kMillion));
  const std::int64_t whole = static_cast<std::int64_t>(floor) + millionths / kMillion;
  const std::int64_t fraction = millionths % kMillion;

  std::string text = number < 0 && (whole != 0 || fraction != 0) ? "-" : "";
  text += std::to_string(whole);
  if (fraction != 0) {
    text += "." + std::to_string(kMillion + fraction).substr(1);
    text.erase(text.find_last_not_of('0') + 1);
  }
  return text;
}

Writer& Writer::Key(std::string_view key) {
  Value(key);
  text_ += ':';
  needs_comma_ = false;
  return *this;
}

void Writer::Value(std::string_view text) {
  Separate();
  text_ += '"';
  while (!text.empty()) {
    std::size_t plain = 0;
    while (plain < text.size() && kIsPlain[static_cast<unsigned char>(text[plain])]) ++plain;
    text_.append(text.data(), plain);
    text.remove_prefix(plain);
    if (!text.empty()) text.remove_prefix(AppendSpecial(text, text_));
  }
  text_ += '"';
}

void Writer::Raw(std::string_view json) {
  Separate();
  text_ += json;
}

void Writer::Integer(std::int64_t number) {
  std::array<char, 24> digits{};
  Raw({digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr});
}

}  // namespace muster::json
