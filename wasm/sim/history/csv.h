// The syntax of CSV: RFC 4180 with any separator and any line ending.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace muster::sim::csv {

using Row = std::vector<std::string>;

// Takes a row and its line ending off the front of `text`. If its quotes do not pair up, it takes
// the first line and returns nothing.
std::optional<Row> TakeRow(std::string_view& text, char separator);

// A cell that a spreadsheet shows as this text, and never as a formula, a date or another number.
std::string TextCell(std::string_view text);
// Takes off the apostrophe that TextCell puts on.
std::string_view TextOfCell(std::string_view cell);

}  // namespace muster::sim::csv
