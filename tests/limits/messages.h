// Input by the hundred thousand, which is too much to build as JSON trees. In a pattern, each '#'
// stands for a number.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/text.h"

namespace muster::test {

// The pattern for each number from `first` on, `count` times, with `separator` between.
std::string Repeat(std::string_view pattern, std::int64_t count, std::string_view separator = "\n",
                   std::int64_t first = 0);

// Each of these ends its line. A pod's name is also its UID.
std::string PodLine(std::string_view name, std::string_view metadata = "",
                    std::string_view spec = "", std::string_view status = "");
std::string MemberLine(std::string_view name, std::string_view gang, std::int64_t minimum,
                       std::string_view spec = "", std::string_view status = "");
std::string NodeLine(std::string_view name);
std::string PodGroupLine(std::string_view name, std::int64_t minimum);
std::string DeletionLine(std::string_view object_line);
std::string PatchLine(std::string_view id, std::string_view pod, std::string_view condition);
std::string ReserveLine(std::string_view pod, std::string_view node);
std::string TickLine(std::string_view now);
std::string ConfigureLine(std::string_view members);

std::string RefOf(std::string_view pod);

inline constexpr std::string_view kStatsLine = R"({"op":"query","id":"next","what":"stats"})";

}  // namespace muster::test
