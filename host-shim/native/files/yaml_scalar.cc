#include "files/yaml_scalar.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>

#include "base/enum_names.h"
#include "base/text.h"

namespace muster::shim {
namespace {

constexpr auto kNull = Names("", "~", "null", "Null", "NULL");
constexpr auto kTrue =
    Names("true", "True", "TRUE", "y", "Y", "yes", "Yes", "YES", "on", "On", "ON");
constexpr auto kFalse =
    Names("false", "False", "FALSE", "n", "N", "no", "No", "NO", "off", "Off", "OFF");

template <typename Number>
std::optional<Number> ParseWhole(std::string_view text, auto... base) {
  Number number{};
  const auto [stop, error] = std::from_chars(text.begin(), text.end(), number, base...);
  return stop == text.end() && error == std::errc{} ? std::optional(number) : std::nullopt;
}

std::optional<std::uint64_t> Integer(std::string_view digits) {
  if (digits.size() < 2 || digits[0] != '0') return ParseWhole<std::uint64_t>(digits);
  switch (digits[1] | ' ') {
    case 'b': return ParseWhole<std::uint64_t>(digits.substr(2), 2);
    case 'o': return ParseWhole<std::uint64_t>(digits.substr(2), 8);
    case 'x': return ParseWhole<std::uint64_t>(digits.substr(2), 16);
    default: return ParseWhole<std::uint64_t>(digits, 8);
  }
}

// A whole number has no point or exponent, so that `2.0` and `1e3` can serve as counts.
std::string FloatText(double number) {
  std::array<char, 32> text{};
  const bool whole = number < 1e21 && number == std::trunc(number);
  const auto format = whole ? std::chars_format::fixed : std::chars_format::general;
  return {text.begin(), std::to_chars(text.begin(), text.end(), number, format).ptr};
}

std::optional<std::string> NumberLiteral(std::string digits) {
  std::erase(digits, '_');
  const std::string_view sign = digits.starts_with('-') ? "-" : "";
  if (digits.starts_with('-') || digits.starts_with('+')) digits.erase(0, 1);
  if (!IsDigit(digits[0]) && digits[0] != '.') return std::nullopt;
  if (const auto integer = Integer(digits)) return Concat(*integer != 0 ? sign : "", *integer);
  if (const auto number = ParseWhole<double>(digits)) return Concat(sign, FloatText(*number));
  return std::nullopt;
}

}  // namespace

std::optional<std::string> JsonLiteral(std::string_view scalar) {
  if (std::ranges::count(kNull, scalar) != 0) return "null";
  if (std::ranges::count(kTrue, scalar) != 0) return "true";
  if (std::ranges::count(kFalse, scalar) != 0) return "false";
  if (!std::string_view("+-.0123456789").contains(scalar.front())) return std::nullopt;
  return NumberLiteral(std::string(scalar));
}

}  // namespace muster::shim
