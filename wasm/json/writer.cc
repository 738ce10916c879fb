#include "json/writer.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <utility>

#include "json/scan.h"

namespace muster::json {
namespace {

constexpr auto kIsPlain = [] {
  std::array<bool, 256> plain{};
  for (std::size_t c = 0x20; c < 0x80; ++c) plain[c] = true;
  for (const char c : std::string_view("\"\\<>&")) plain[static_cast<unsigned char>(c)] = false;
  return plain;
}();

bool IsPlain(char c) { return kIsPlain[static_cast<unsigned char>(c)]; }

// Returns the new bytes, to be filled in by hand: for a short string, that is cheaper than a call.
char* Extend(std::string& text, std::size_t more) {
  const std::size_t size = text.size();
  text.resize_and_overwrite(size + more,
                            [&](char* /*bytes*/, std::size_t /*room*/) { return size + more; });
  return text.data() + size;
}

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

[[gnu::noinline]] void AppendEscaped(std::string_view rest, std::string& text) {
  while (!rest.empty()) {
    const auto plain =
        static_cast<std::size_t>(std::ranges::find_if_not(rest, IsPlain) - rest.begin());
    text += rest.substr(0, plain);
    rest.remove_prefix(plain);
    if (!rest.empty()) rest.remove_prefix(AppendSpecial(rest, text));
  }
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

void Writer::Open(char bracket) {
  *BeginValue(1) = bracket;
  needs_comma_ = false;
}

void Writer::Close(char bracket) {
  *Extend(text_, 1) = bracket;
  needs_comma_ = true;
}

char* Writer::BeginValue(std::size_t size) {
  if (!std::exchange(needs_comma_, true)) return Extend(text_, size);
  char* comma = Extend(text_, size + 1);
  *comma = ',';
  return comma + 1;
}

void Writer::String(std::string_view text, bool is_key) {
  const std::string_view ending = is_key ? "\":" : "\"";
  char* out = BeginValue(1 + text.size() + ending.size());
  needs_comma_ = !is_key;
  *out++ = '"';
  std::size_t plain = 0;
  for (; plain < text.size() && IsPlain(text[plain]); ++plain) out[plain] = text[plain];
  if (plain == text.size()) {
    out[plain] = ending.front();
    out[plain + ending.size() - 1] = ending.back();
    return;
  }
  text_.resize(static_cast<std::size_t>(out + plain - text_.data()));
  AppendEscaped(text.substr(plain), text_);
  text_ += ending;
}

void Writer::Raw(std::string_view json) { json.copy(BeginValue(json.size()), json.size()); }

void Writer::Integer(std::int64_t number) {
  constexpr std::size_t kLongest = 20;
  char* out = BeginValue(kLongest);
  text_.erase(
      static_cast<std::size_t>(std::to_chars(out, out + kLongest, number).ptr - text_.data()));
}

}  // namespace muster::json
