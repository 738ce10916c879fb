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
  bool binds_directly = false;
  std::optional<std::vector<Symbol>> topology;  // Widest first. Nothing for the known providers'.
  QueueSettings queue;

  [[nodiscard]] bool Preempts() const { return planning && queue.preemption; }
  [[nodiscard]] bool BindsDirectly() const { return planning && binds_directly; }
};

}  // namespace muster
