#include "commands/table.h"

#include <algorithm>
#include <iostream>

#include "support/log.h"

namespace muster::shim {
namespace {

std::size_t Width(std::string_view utf8) {
  return static_cast<std::size_t>(
      std::ranges::count_if(utf8, [](unsigned char c) { return (c & 0xC0) != 0x80; }));
}

}  // namespace

std::string Align(std::vector<Cells> lines, std::size_t first_column) {
  constexpr std::size_t kGap = 3;
  std::vector<std::size_t> widths(lines.front().size());
  for (Cells& cells : lines) {
    for (std::size_t i = 0; i < cells.size(); ++i) {
      cells[i] = OneLine(cells[i]);
      widths[i] = std::max(widths[i], Width(cells[i]));
    }
  }
  std::string text;
  for (const Cells& cells : lines) {
    for (std::size_t i = first_column; i + 1 < cells.size(); ++i)
      text += cells[i] + std::string(widths[i] - Width(cells[i]) + kGap, ' ');
    text += cells.back() + "\n";
  }
  return text;
}

Cells RowFor(const GroupKey& key, const Cells& rest) {
  const std::string name = key.DisplayName();
  const std::size_t slash = name.find('/');
  Cells cells = {name.substr(0, slash), name.substr(slash + 1)};
  cells.insert(cells.end(), rest.begin(), rest.end());
  return cells;
}

std::string FormatAge(Millis age) {
  const auto in = [age](Millis large, const char* name, Millis small, const char* small_name) {
    const Millis rest = age % large / small;
    return Concat(age / large, name, rest == 0 ? "" : Concat(rest, small_name));
  };
  if (age >= kDay) return in(kDay, "d", kHour, "h");
  if (age >= kHour) return in(kHour, "h", kMinute, "m");
  if (age >= kMinute) return in(kMinute, "m", kSecond, "s");
  return Concat(std::max<Millis>(age, 0) / kSecond, "s");
}

void TellOfNone(std::string_view what, std::string_view ns) {
  std::cerr << "No " << what << " found" << (ns.empty() ? "" : Concat(" in ", ns, " namespace."))
            << '\n';
}

void Warn(std::string_view warning) { std::cerr << "Warning: " << OneLine(warning) << '\n'; }

}  // namespace muster::shim
