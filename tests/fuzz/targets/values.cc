// Quantities, times and durations. Kubernetes' own parsers are the judge of odd spellings, in
// tests/upstream. Here the usual ones must have the right value, and all must be consistent.
#include <cmath>
#include <ctime>
#include <limits>
#include <map>
#include <regex>

#include "base/timestamp.h"
#include "fuzz/expect.h"
#include "fuzz/target.h"
#include "kube/quantity.h"
#include "protocol/duration.h"

namespace muster::fuzz {
namespace {

constexpr std::int64_t kLargest = std::numeric_limits<std::int64_t>::max();

std::string Shown(std::optional<std::int64_t> value) { return value ? Concat(*value) : "refused"; }

// Of a quantity whose arithmetic fits 128 bits, by plain multiplication.
std::optional<std::int64_t> ExactQuantity(const std::string& text, int decimals) {
  static const std::regex shape(R"(([+-]?)(\d{1,9})(?:\.(\d{1,9}))?(?:[eE]([+-]?1?\d)|(\w*)))");
  static const std::map<std::string, std::pair<int, int>> powers_of_10_and_2 = {
      {"n", {-9, 0}},  {"u", {-6, 0}},  {"m", {-3, 0}},  {"", {0, 0}},
      {"k", {3, 0}},   {"M", {6, 0}},   {"G", {9, 0}},   {"T", {12, 0}},
      {"P", {15, 0}},  {"E", {18, 0}},  {"Ki", {0, 10}}, {"Mi", {0, 20}},
      {"Gi", {0, 30}}, {"Ti", {0, 40}}, {"Pi", {0, 50}}, {"Ei", {0, 60}}};
  std::smatch part;
  if (!std::regex_match(text, part, shape) || !powers_of_10_and_2.contains(part[5]))
    return std::nullopt;
  auto [tens, twos] = powers_of_10_and_2.at(part[5]);
  tens +=
      decimals - static_cast<int>(part[3].length()) + (part[4].matched ? std::stoi(part[4]) : 0);
  __int128 value = static_cast<__int128>(std::stoll(part[2].str() + part[3].str())) << twos;
  for (; tens > 0 && value < kLargest; --tens) value *= 10;
  for (; tens < 0; ++tens) value = (value + 9) / 10;
  return static_cast<std::int64_t>(std::min<__int128>(value, kLargest)) * (part[1] == "-" ? -1 : 1);
}

void CheckQuantity(std::string_view text) {
  for (const Scale scale : {Scale::kWhole, Scale::kMilli, Scale::kNano}) {
    if (const auto exact = ExactQuantity(std::string(text), std::to_underlying(scale)))
      ExpectSame(Shown(ParseQuantity(text, scale)), Shown(exact), "the quantity");
  }
  const auto whole = ParseQuantity(text, Scale::kWhole);
  const auto milli = ParseQuantity(text, Scale::kMilli);
  Expect(whole.has_value() == milli.has_value(), "only one scale accepts it");
  if (!whole || !milli || std::abs(*milli) == kLargest) return;
  const std::int64_t rounding = *milli % 1000 == 0 ? 0 : *milli > 0 ? 1 : -1;
  ExpectSame(*whole, *milli / 1000 + rounding, "in units and in thousandths");
}

const Registered kQuantity({
    .name = "quantity",
    .check = CheckQuantity,
    .seeds = [] { return Texts{"250m", "1.5Gi", "12e6", "-0.1E-3", "+7.999Ei", "9E", ".5", "3n"}; },
    .longest_input = 40,
    .is_json = false,
});

// By the C library, which turns a day that does not exist into one that does.
std::optional<Millis> TimeOf(const std::smatch& part) {
  const auto number = [&](std::size_t i) { return part[i].matched ? std::stoi(part[i]) : 0; };
  std::tm fields{.tm_sec = number(6),
                 .tm_min = number(5),
                 .tm_hour = number(4),
                 .tm_mday = number(3),
                 .tm_mon = number(2) - 1,
                 .tm_year = number(1) - 1900};
  const Millis seconds = ::timegm(&fields);
  if (fields.tm_sec != number(6) || fields.tm_min != number(5) || fields.tm_hour != number(4) ||
      fields.tm_mday != number(3) || fields.tm_mon != number(2) - 1) {
    return std::nullopt;
  }
  const Millis offset = (number(9) * kHour + number(10) * kMinute) * (part[8] == "-" ? -1 : 1);
  return seconds * kSecond + std::stoi((part[7].str() + "000").substr(0, 3)) - offset;
}

void CheckTime(std::string_view input) {
  static const std::regex shape(
      R"((\d{4})-(\d\d)-(\d\d)T(\d?\d):(\d\d):(\d\d)(?:[.,](\d+))?(?:Z|([+-])(\d\d):(\d\d)))");
  static const std::regex strict(R"(.{10}T\d\d:[^,]*(Z|[+-]([01]\d|2[0-3]):[0-5]\d))");
  const std::string text(input);
  const auto time = ParseTimestamp(input);
  std::smatch part;
  if (!std::regex_match(text, part, shape)) return Expect(!time, "it is taken for a time");
  if (time || std::regex_match(text, strict))
    ExpectSame(Shown(time), Shown(TimeOf(part)), "the time");
  if (time && *time >= 0 && *time <= kLatestTime) {
    ExpectSame(Shown(ParseTimestamp(FormatTimestamp(*time))), Shown(*time / kSecond * kSecond),
               "the time, written and read");
  }
}

const Registered kTime({
    .name = "time",
    .check = CheckTime,
    .seeds =
        [] {
          return Texts{"2024-02-29T23:59:59Z", "1970-01-01T00:00:00.123456+05:30",
                       "2100-02-28T12:00:00.5-00:01", "9999-12-31T23:59:59Z"};
        },
    .longest_input = 40,
    .is_json = false,
});

void CheckDuration(std::string_view input) {
  static const std::regex term(R"((0|[1-9]\d*)(\.\d+)?(ms|s|m|h))");
  static const std::map<std::string, double> lengths = {
      {"ms", 1}, {"s", kSecond}, {"m", kMinute}, {"h", kHour}};
  const auto duration = ParseDuration(input);
  Expect(duration.value_or(0) <= kLatestTime, "it is too long to add to a time");
  std::string rest(input);
  double total = 0;
  for (std::smatch part; std::regex_search(rest, part, term) && part.position() == 0;) {
    total += std::stod(part[0]) * lengths.at(part[3]);
    rest = part.suffix();
  }
  if (input.empty() || !rest.empty()) return;
  ExpectSame(Shown(duration), total <= kLatestTime ? Shown(std::llround(total)) : "refused",
             "the duration");
  if (duration && *duration % kSecond == 0) {
    ExpectSame(Shown(ParseDuration(FormatDuration(*duration))), Shown(duration),
               "the duration, written and read");
  }
}

const Registered kDuration({
    .name = "duration",
    .check = CheckDuration,
    .seeds = [] { return Texts{"500ms", "90s", "1.5h", "2m30s", "70389527h"}; },
    .longest_input = 40,
    .is_json = false,
});

}  // namespace
}  // namespace muster::fuzz
