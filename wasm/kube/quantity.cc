#include "kube/quantity.h"

#include <algorithm>
#include <cstddef>
#include <limits>
#include <string>
#include <utility>

#include "base/text.h"

namespace muster {
namespace {

// A factor of 1024^binary * 10^decimal.
struct Suffix {
  int binary = 0;
  std::int64_t decimal = 0;
};

// Consumes a sign, and returns whether it was a minus.
bool TakeSign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative;
}

std::optional<Suffix> ParseSuffix(std::string_view text) {
  constexpr auto kAbsent = std::string_view::npos;
  if (text.empty()) return Suffix{};
  if (text.size() == 1) {
    const auto index = std::string_view("num kMGTPE").find(text[0]);
    if (index == kAbsent || text[0] == ' ') return std::nullopt;
    return Suffix{.decimal = (static_cast<std::int64_t>(index) - 3) * 3};
  }
  if (text.size() == 2 && text[1] == 'i') {
    const auto index = std::string_view("KMGTPE").find(text[0]);
    if (index == kAbsent) return std::nullopt;
    return Suffix{.binary = static_cast<int>(index) + 1};
  }
  if (text[0] != 'e' && text[0] != 'E') return std::nullopt;
  text.remove_prefix(1);
  const bool negative = TakeSign(text);
  const auto exponent = ParseInteger<std::uint32_t>(text);
  if (!exponent) return std::nullopt;
  return Suffix{.decimal = negative ? -std::int64_t{*exponent} : std::int64_t{*exponent}};
}

void MultiplyBy1024(std::string& digits) {
  int carry = 0;
  for (std::size_t i = digits.size(); i-- > 0;) {
    carry += (digits[i] - '0') * 1024;
    digits[i] = static_cast<char>('0' + carry % 10);
    carry /= 10;
  }
  if (carry != 0) digits.insert(0, std::to_string(carry));
}

// digits * 10^exponent, rounded up.
std::int64_t ToInteger(std::string_view digits, std::int64_t exponent) {
  constexpr std::int64_t kLargest = std::numeric_limits<std::int64_t>::max();
  if (digits.find_first_not_of('0') == std::string_view::npos) return 0;
  const std::int64_t whole_digits = std::max<std::int64_t>(std::ssize(digits) + exponent, 0);
  std::int64_t value = 0;
  for (std::int64_t i = 0; i < whole_digits; ++i) {
    const int digit = i < std::ssize(digits) ? digits[static_cast<std::size_t>(i)] - '0' : 0;
    if (value > kLargest / 10 || value * 10 > kLargest - digit) return kLargest;
    value = value * 10 + digit;
  }
  const auto fraction =
      static_cast<std::size_t>(std::min(whole_digits, std::int64_t{std::ssize(digits)}));
  const bool inexact = digits.find_first_not_of('0', fraction) != std::string_view::npos;
  return inexact && value < kLargest ? value + 1 : value;
}

// A small whole number of whole units, such as "500m" or "2Gi", needs no long arithmetic.
std::optional<std::int64_t> ParseUsual(std::string_view text, Scale scale) {
  std::int64_t value = 0;
  std::size_t digits = 0;
  for (; digits < std::min<std::size_t>(text.size(), 6) && IsDigit(text[digits]); ++digits)
    value = value * 10 + (text[digits] - '0');
  const auto suffix = digits > 0 ? ParseSuffix(text.substr(digits)) : std::nullopt;
  if (!suffix) return std::nullopt;
  std::int64_t exponent = std::to_underlying(scale) + suffix->decimal;
  if (exponent < 0 || exponent + std::int64_t{3} * suffix->binary > 12) return std::nullopt;
  for (; exponent > 0; --exponent) value *= 10;
  return value << (10 * suffix->binary);
}

}  // namespace

std::optional<std::int64_t> ParseQuantity(std::string_view text, Scale scale) {
  if (const auto usual = ParseUsual(text, scale)) return usual;
  const bool negative = TakeSign(text);
  std::string digits;
  std::int64_t exponent = std::to_underlying(scale);
  for (bool after_point = false; !text.empty(); text.remove_prefix(1)) {
    if (IsDigit(text[0])) {
      digits += text[0];
      if (after_point) --exponent;
    } else if (text[0] == '.' && !after_point) {
      after_point = true;
    } else {
      break;
    }
  }
  const auto suffix = ParseSuffix(text);
  if (digits.empty() || !suffix) return std::nullopt;
  for (int i = 0; i < suffix->binary; ++i) MultiplyBy1024(digits);
  const std::int64_t magnitude = ToInteger(digits, exponent + suffix->decimal);
  return negative ? -magnitude : magnitude;
}

}  // namespace muster
