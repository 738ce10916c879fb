#pragma once

#include <optional>
#include <vector>

#include "base/symbol.h"
#include "base/time.h"
#include "queue/settings.h"

namespace muster {

struct GangSettings {
  Millis timeout = 2 * kMinute;
  bool planning = false;
  std::optional<std::vector<Symbol>> topology;  // Widest first. Nothing for the known providers'.
  QueueSettings queue;

  [[nodiscard]] bool Preempts() const { return planning && queue.preemption; }
};

}  // namespace muster
