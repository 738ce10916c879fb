#include "base/timestamp.h"

#include <algorithm>
#include <chrono>
#include <cstddef>

#include "base/text.h"

namespace muster {
namespace {

namespace chrono = std::chrono;

// Whether `text` starts like `shape`, in which 0 stands for any digit.
bool HasShape(std::string_view text, std::string_view shape) {
  return text.size() >= shape.size() &&
         std::ranges::equal(text.substr(0, shape.size()), shape, [](char c, char wanted) {
           return wanted == '0' ? IsDigit(c) : c == wanted;
         });
}

int TwoDigits(std::string_view text, std::size_t at) {
  return (text[at] - '0') * 10 + (text[at + 1] - '0');
}

// Consumes ".123456", if it is there.
Millis TakeFraction(std::string_view& text) {
  if (!HasShape(text, ".0")) return 0;
  Millis fraction = 0;
  text.remove_prefix(1);
  for (Millis unit = 100; HasShape(text, "0"); unit /= 10, text.remove_prefix(1)) {
    fraction += (text[0] - '0') * unit;
  }
  return fraction;
}

std::optional<Millis> ParseOffset(std::string_view text) {
  if (text == "Z") return 0;
  if (text.size() != 6 || !(HasShape(text, "+00:00") || HasShape(text, "-00:00"))) return {};
  const int hours = TwoDigits(text, 1);
  const int minutes = TwoDigits(text, 4);
  if (hours > 23 || minutes > 59) return std::nullopt;
  return (text[0] == '-' ? -1 : 1) * (hours * kHour + minutes * kMinute);
}

}  // namespace

std::optional<Millis> ParseTimestamp(std::string_view text) {
  constexpr std::string_view kShape = "0000-00-00T00:00:00";
  if (!HasShape(text, kShape)) return std::nullopt;
  const auto date = chrono::year(TwoDigits(text, 0) * 100 + TwoDigits(text, 2)) /
                    TwoDigits(text, 5) / TwoDigits(text, 8);
  const int hour = TwoDigits(text, 11);
  const int minute = TwoDigits(text, 14);
  const int second = TwoDigits(text, 17);
  text.remove_prefix(kShape.size());
  const Millis fraction = TakeFraction(text);
  const auto offset = ParseOffset(text);
  if (!date.ok() || hour > 23 || minute > 59 || second > 59 || !offset) return std::nullopt;
  const Millis days = chrono::sys_days(date).time_since_epoch().count();
  return (days * 24 + hour) * kHour + minute * kMinute + second * kSecond + fraction - *offset;
}

std::string FormatTimestamp(Millis time) {
  const chrono::sys_time<chrono::milliseconds> instant{chrono::milliseconds(time)};
  const auto midnight = chrono::floor<chrono::days>(instant);
  const chrono::year_month_day date(midnight);
  const Millis of_day = (instant - midnight).count();

  std::string text = "0000-00-00T00:00:00Z";
  const auto put = [&](std::size_t last_digit, Millis value) {
    for (; value > 0; value /= 10) text[last_digit--] = static_cast<char>('0' + value % 10);
  };
  put(3, std::clamp(static_cast<int>(date.year()), 0, 9999));
  put(6, static_cast<unsigned>(date.month()));
  put(9, static_cast<unsigned>(date.day()));
  put(12, of_day / kHour);
  put(15, of_day % kHour / kMinute);
  put(18, of_day % kMinute / kSecond);
  return text;
}

}  // namespace muster
