#include "sim/history/cells.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/enum_names.h"
#include "base/text.h"
#include "base/timestamp.h"
#include "json/reader.h"
#include "protocol/duration.h"

namespace muster::sim::cells {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr auto kSpaces = Names(" ", "\t", "\r", "\n", "\u00A0", "\u202F");
constexpr Millis kDay = 24 * kHour;

bool Take(std::string_view& text, std::string_view start) {
  if (!text.starts_with(start)) return false;
  text.remove_prefix(start.size());
  return true;
}

bool TakeOneOf(std::string_view& text, const auto& starts) {
  return std::ranges::any_of(starts, [&](std::string_view start) { return Take(text, start); });
}

std::string_view TakeRun(std::string_view& text, std::string_view characters) {
  const std::string_view run = text.substr(0, text.find_first_not_of(characters));
  text.remove_prefix(run.size());
  return run;
}

// Takes "1,234,567" or "1 234" if `marks` has its mark, and returns the digits alone.
std::string TakeGroupedDigits(std::string_view& text, const auto& marks) {
  std::string digits(TakeRun(text, kDigits));
  if (digits.empty() || digits.size() > 3 || digits.starts_with('0')) return digits;
  for (std::string_view rest = text; TakeOneOf(rest, marks); text = rest) {
    const std::string_view group = TakeRun(rest, kDigits);
    if (group.size() != 3) break;
    digits += group;
  }
  return digits;
}

std::optional<double> NumberWith(char decimal_mark, std::string_view text) {
  std::string plain = Take(text, "-") || Take(text, "\u2212") ? "-" : "";
  if (plain.empty()) Take(text, "+");
  const std::string whole = TakeGroupedDigits(
      text, Names(decimal_mark == '.' ? "," : ".", " ", "\u00A0", "\u202F", "'", "\u2019"));
  const std::string_view fraction = Take(text, {&decimal_mark, 1}) ? TakeRun(text, kDigits) : "";
  if (whole.empty() && fraction.empty()) return std::nullopt;
  if (!text.empty() && text.front() != 'e' && text.front() != 'E') return std::nullopt;
  const std::size_t zeros = std::min(whole.find_first_not_of('0'), whole.size());
  plain += zeros == whole.size() ? "0" : whole.substr(zeros);
  return json::ParseNumber(Concat(plain, ".", fraction, "0", text));
}

std::string Padded(std::string_view digits) {
  return Concat(digits.size() == 1 ? "0" : "", digits);
}

// "1:30:00" or "36:00:00.5".
std::optional<Millis> ParseClock(std::string_view text) {
  const auto hours = ParseInteger<std::int32_t>(TakeRun(text, kDigits));
  if (!hours || !Take(text, ":")) return std::nullopt;
  const auto minutes = ParseInteger<std::int32_t>(TakeRun(text, kDigits));
  if (!minutes || *minutes > 59 || !Take(text, ":")) return std::nullopt;
  const auto seconds = ParseNumber(text, text.contains(',') ? ',' : '.');
  if (!seconds || *seconds < 0 || *seconds >= 60) return std::nullopt;
  return *hours * kHour + *minutes * kMinute + std::llround(*seconds * kSecond);
}

// The days that a length starts with, as Go, Slurm, Python and pandas write them.
Millis TakeDays(std::string_view& text) {
  std::string_view rest = text;
  const auto days = NumberWith('.', TakeRun(rest, "0123456789."));
  const bool is_slurms = rest.starts_with('-') && rest.contains(':');
  if (!days || *days > 1e6) return 0;
  if (!(is_slurms ? Take(rest, "-") : TakeOneOf(rest, Names("days.", "day.", "days", "day", "d"))))
    return 0;
  text = rest;
  return std::llround(*days * kDay);
}

struct Date {
  std::array<std::string_view, 3> parts;
  char mark = 0;

  [[nodiscard]] bool StartsWithYear() const { return parts[0].size() == 4; }
  [[nodiscard]] std::optional<DateOrder> OwnOrder() const {
    if (mark == '.' || ParseInteger<int>(parts[0]) > 12) return DateOrder::kDayFirst;
    if (ParseInteger<int>(parts[1]) > 12) return DateOrder::kMonthFirst;
    return std::nullopt;
  }
};

std::optional<Date> TakeDate(std::string_view& text) {
  Date date{{TakeRun(text, kDigits)}};
  if (date.parts[0].empty() || text.empty() || !std::string_view("-/.").contains(text.front()))
    return std::nullopt;
  date.mark = text.front();
  for (const std::size_t i : {1U, 2U}) {
    if (!Take(text, {&date.mark, 1})) return std::nullopt;
    date.parts[i] = TakeRun(text, kDigits);
  }
  const std::size_t last = date.parts[2].size();
  const bool has_year = date.StartsWithYear() || last == 4 || last == 2;
  return has_year && date.parts[1].size() <= 2 ? std::optional(date) : std::nullopt;
}

// What follows a date, in the form of RFC 3339 if it is a time at all.
std::string NormalTime(std::string_view text) {
  TakeRun(text, "Tt, ");
  if (text.empty()) return "T00:00:00Z";
  int hour = ParseInteger<int>(TakeRun(text, kDigits)).value_or(-1);
  std::string rest(TakeRun(text, "0123456789:.,"));
  std::ranges::replace(rest, ',', '.');
  if (std::ranges::count(rest, ':') == 1) rest += ":00";

  text = Trim(text);
  if (hour >= 1 && hour <= 12) {
    if (TakeOneOf(text, Names("AM", "am"))) hour %= 12;
    else if (TakeOneOf(text, Names("PM", "pm"))) hour = hour % 12 + 12;
  }
  text = Trim(text);
  TakeOneOf(text, Names("Z", "z", "UTC", "GMT"));
  std::string zone(text.empty() ? "Z" : text);
  if (zone.size() == 3) zone += "00";
  if (zone.size() == 5) zone.insert(3, ":");
  return Concat("T", Padded(Concat(hour)), rest, zone);
}

}  // namespace

std::string_view Trim(std::string_view cell) {
  while (TakeOneOf(cell, kSpaces)) continue;
  const auto drop = [&](std::string_view space) {
    if (!cell.ends_with(space)) return false;
    cell.remove_suffix(space.size());
    return true;
  };
  while (std::ranges::any_of(kSpaces, drop)) continue;
  return cell;
}

Parsed<double> ParseNumber(std::string_view cell, char decimal_mark) {
  const auto usual = NumberWith(decimal_mark, cell);
  const auto other = NumberWith(decimal_mark == '.' ? ',' : '.', cell);
  if (usual && other && usual != other && !cell.contains(decimal_mark))
    return std::unexpected(
        "may have decimals or a thousands separator; write it without the latter");
  if (usual) return *usual;
  if (other) return *other;
  return std::unexpected("is not a number");
}

Parsed<Millis> ParseLength(std::string_view cell, char decimal_mark) {
  if (NumberWith('.', cell) || NumberWith(',', cell)) {
    const auto seconds = ParseNumber(cell, decimal_mark);
    if (!seconds) return std::unexpected(seconds.error());
    if (*seconds < 0) return std::unexpected("is negative");
    if (*seconds > static_cast<double>(kLatestTime) / kSecond)
      return std::unexpected("is too large for a number of seconds");
    return std::llround(*seconds * kSecond);
  }
  if (std::ranges::count(cell, ':') == 1 &&
      std::ranges::count_if(cell, IsDigit) + 1 == std::ssize(cell))
    return std::unexpected("may be hours or minutes; write it as 1:30:00 or 1h30m");

  std::string compact;
  for (const char c : cell) {
    if (c != ' ') compact += c == ',' ? '.' : c;
  }
  std::string_view text = compact;
  const Millis days = TakeDays(text);
  const auto rest = text.empty() ? 0 : text.contains(':') ? ParseClock(text) : ParseDuration(text);
  if (rest) return days + *rest;
  return std::unexpected("is neither seconds nor a duration such as 90m, 2d or 1:30:00");
}

bool StartsWithDate(std::string_view cell) { return TakeDate(cell).has_value(); }

std::optional<DateOrder> OrderShownBy(std::string_view cell) {
  const auto date = TakeDate(cell);
  return date && !date->StartsWithYear() ? date->OwnOrder() : std::nullopt;
}

Parsed<Millis> ParseMoment(std::string_view cell, std::optional<DateOrder> order) {
  Date date = TakeDate(cell).value_or(Date{});
  auto& [year, month, day] = date.parts;
  if (!date.StartsWithYear()) {
    if (!order && Padded(year) != Padded(month))
      return std::unexpected("may start with the day or the month; write dates as 2026-03-02");
    std::swap(year, day);
    if (order == DateOrder::kMonthFirst) std::swap(month, day);
  }
  const auto time = ParseTimestamp(Concat(year.size() == 2 ? "20" : "", year, "-", Padded(month),
                                          "-", Padded(day), NormalTime(cell)));
  if (time && *time >= 0) return *time;
  return std::unexpected("is not a time such as 2026-03-02 09:30:00");
}

}  // namespace muster::sim::cells
