#pragma once

#include <string_view>

#include "base/error.h"
#include "load/settings.h"

namespace muster::plugin {

// Reads `guestConfig`: the scoring settings, either bare or as {"scoring":{...}}. An empty text
// gives the defaults.
Result<ScoringSettings> ParseGuestConfig(std::string_view text);

}  // namespace muster::plugin
