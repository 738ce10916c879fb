// Numbers and times, as people type them and as spreadsheets save them. What could mean two things
// is refused. An error goes on from the quoted cell, as in "is not a number".
#pragma once

#include <cstdint>
#include <expected>
#include <optional>
#include <string>
#include <string_view>

#include "base/time.h"

namespace muster::sim::cells {

template <typename Value>
using Parsed = std::expected<Value, std::string>;

// Without the spaces around it, no-break ones too.
std::string_view Trim(std::string_view cell);

// "1.5", "1,5", "1e3", "1,234.5" or "1 234,5". In "1,234" or "1.234" only `decimal_mark`, the one
// that goes with the file's separator, is taken.
Parsed<double> ParseNumber(std::string_view cell, char decimal_mark);

// Seconds, "1h30m", "2d", "1:30:00", or Slurm's "2-01:30:00".
Parsed<Millis> ParseLength(std::string_view cell, char decimal_mark);

enum class DateOrder : std::uint8_t { kDayFirst, kMonthFirst };

bool StartsWithDate(std::string_view cell);
// Nothing unless the cell is a date such as 25/3/2026, which can only be read one way.
std::optional<DateOrder> OrderShownBy(std::string_view cell);
// A date, and perhaps a time and a zone, which is otherwise UTC. `order` is for 2/3/2026.
Parsed<Millis> ParseMoment(std::string_view cell, std::optional<DateOrder> order);

}  // namespace muster::sim::cells
