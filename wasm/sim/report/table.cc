#include "sim/report/table.h"

#include <algorithm>
#include <map>

namespace muster::sim {
namespace {

std::size_t WidthOf(std::string_view utf8) {
  return static_cast<std::size_t>(
      std::ranges::count_if(utf8, [](char c) { return (c & 0xC0) != 0x80; }));
}

}  // namespace

Table& Table::StartRow(std::string_view first_cell) {
  rows_.emplace_back();
  return Add(first_cell);
}

// A user's text must not move the cursor.
Table& Table::AddAcross(std::size_t columns, std::string_view cell) {
  std::vector<Cell>& row = rows_.back();
  const std::size_t first = row.empty() ? 0 : row.back().next_column;
  row.push_back({std::string(cell), first, first + columns});
  std::ranges::replace_if(row.back().text, [](unsigned char c) { return c < ' '; }, ' ');
  return *this;
}

std::string Table::Text() const {
  constexpr std::size_t kGap = 2;
  std::multimap<std::size_t, const Cell*> by_end;
  for (const auto& row : rows_) {
    for (const Cell& cell : row) by_end.emplace(cell.next_column, &cell);
  }
  std::map<std::size_t, std::size_t> starts;
  for (const auto& [next, cell] : by_end)
    starts[next] = std::max(starts[next], starts[cell->first_column] + WidthOf(cell->text) + kGap);

  std::string text;
  for (const auto& row : rows_) {
    std::string line;
    for (const Cell& cell : row)
      line += std::string(starts[cell.first_column] - WidthOf(line), ' ') + cell.text;
    text += line + "\n";
  }
  return text;
}

}  // namespace muster::sim
