#pragma once

#include <expected>
#include <string>
#include <string_view>

#include "sim/history/history.h"

namespace muster::sim {

// Reads a CSV file in UTF-8 with one job a row. Its column `gpus` counts the resource `gpu`. The
// error names the place.
std::expected<History, std::string> ReadJobTable(std::string_view text, const Symbol& file,
                                                 std::string_view gpu);

}  // namespace muster::sim
