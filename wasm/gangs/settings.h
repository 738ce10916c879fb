#pragma once

#include <optional>
#include <vector>

#include "base/symbol.h"
#include "base/time.h"

namespace muster {

struct GangSettings {
  Millis timeout = 2 * kMinute;
  bool planning = false;
  std::optional<std::vector<Symbol>> topology;  // Widest first. Nothing for the known providers'.
};

}  // namespace muster
