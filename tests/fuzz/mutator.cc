#include "fuzz/mutator.h"

#include <algorithm>
#include <optional>

#include "base/enum_names.h"
#include "base/text.h"
#include "fuzz/lines.h"
#include "json/reader.h"

namespace muster::fuzz {
namespace {

constexpr auto kNone = std::string_view::npos;

// The last few are the bits of 1e300, infinity and NaN, as a snapshot stores them.
constexpr auto kNumbers = Names(
    "0", "1", "2", "3", "-1", "100", "0.001", "1e9", "2147483647", "-2147483648", "4294967296",
    "1700000600000", "253402300799999", "9007199254740992", "9223372036854775807",
    "-9223372036854775808", "9094988921128908188", "9218868437227405312", "9221120237041090560");
constexpr auto kStrings =
    Names(R"("")", R"("0")", R"("1")", R"("-1")", R"("2147483647")", R"("9e99")", R"("8Ei")",
          R"("../a?b")", R"("\"\\\n\u0000")", R"("😀")", R"("0001-01-01T00:00:00Z")",
          R"("9999-12-31T23:59:59-23:59")");
constexpr auto kOthers = Names("null", "true", "false", "{}", "[]", "[{}]", "[null]", "0", "\"\"");

struct Member {
  std::string_view whole, key, value;
};

// The first member whose colon lies after `from`. The text need not be valid around it.
std::optional<Member> NextMember(std::string_view text, std::size_t from) {
  for (auto end = text.find("\":", from); end != kNone; end = text.find("\":", end + 1)) {
    if (end == 0 || text[end - 1] == '\\') continue;
    const std::size_t start = text.rfind('"', end - 1);
    json::Reader in(text.substr(end + 2));
    const std::string_view value = in.Skip();
    if (start != kNone && in.ok())
      return Member{{&text[start], in.position()}, text.substr(start, end - start), value};
  }
  return std::nullopt;
}

void AddOnce(Texts& texts, std::string_view text) {
  constexpr std::size_t kMost = 32;
  if (texts.size() < kMost && std::ranges::count(texts, text) == 0) texts.emplace_back(text);
}

}  // namespace

Mutator::Mutator(const Texts& seeds) {
  for (const std::string_view seed : seeds) {
    for (const std::string_view line : LinesOf(seed)) lines_.push_back(Concat(line, "\n"));
    const auto offset = [&](const char* at) { return static_cast<std::size_t>(at - seed.data()); };
    for (auto member = NextMember(seed, 0); member;
         member = NextMember(seed, offset(member->value.data()))) {
      Known& known = known_[std::string(member->key)];
      AddOnce(known.values, member->value);
      const std::size_t end = offset(member->value.data()) + member->value.size();
      const auto next = seed.substr(end).starts_with(',') ? NextMember(seed, end) : std::nullopt;
      if (!next) continue;
      AddOnce(known.neighbours, next->whole);
      AddOnce(known_[std::string(next->key)].neighbours, member->whole);
    }
  }
}

std::string Mutator::Mutate(std::string text, unsigned seed) {
  random_.seed(seed);
  if (text.empty() || (text.ends_with('\n') && Below(3) == 0)) ChangeLine(text);
  else ChangeMember(text);
  return text;
}

void Mutator::ChangeMember(std::string& text) {
  const auto member = NextMember(text, Below(text.size()));
  if (!member) return;
  const auto replace = [&](std::string_view part, std::string_view with) {
    text.replace(static_cast<std::size_t>(part.data() - text.data()), part.size(), with);
  };
  const Known& known = known_[std::string(member->key)];
  const std::size_t choice = Below(8);
  if (choice < 3 && !known.values.empty()) {
    replace(member->value, Pick(known.values));
  } else if (choice < 4 && !known.neighbours.empty()) {
    replace(member->whole, Concat(member->whole, ",", Pick(known.neighbours)));
  } else if (choice < 5) {
    replace(member->value, "null");
  } else {
    replace(member->value, EdgeValue(member->value.front()));
  }
}

void Mutator::ChangeLine(std::string& text) {
  const auto line_start = [&] { return text.rfind('\n', Below(text.size() + 1)) + 1; };
  const std::size_t start = line_start();
  const std::size_t end = text.find('\n', start);
  const std::string line = text.substr(start, end == kNone ? 0 : end + 1 - start);
  const std::size_t choice = Below(5);
  if (choice < 2) text.erase(start, line.size());
  if (choice > 0) text.insert(line_start(), choice < 3 ? line : Pick(lines_));
}

std::string_view Mutator::EdgeValue(char first) {
  if (Below(8) == 0) return Pick(kOthers);
  if (first == '"') return Pick(kStrings);
  return first == '-' || IsDigit(first) ? Pick(kNumbers) : Pick(kOthers);
}

}  // namespace muster::fuzz
