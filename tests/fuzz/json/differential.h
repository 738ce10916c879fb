#pragma once

#include <string_view>

#include "fuzz/json/probe.h"

namespace muster::fuzz {

// Reads, skips, reduces and rewrites any bytes with both versions of the reader. Throws a Failure
// if they differ from each other in any way, or from nlohmann/json in more than is documented.
Findings CheckJson(std::string_view text);

}  // namespace muster::fuzz
