#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/symbol.h"
#include "base/time.h"
#include "queue/settings.h"

namespace muster::sim {

// A `configure` operation's settings, and the values after it of those that the model must know.
struct Settings {
  std::string json = "{}";
  std::vector<Symbol> scheduler_names = {Symbol("muster")};
  Millis request_timeout = 30 * kSecond;
  bool nests_domains = false;    // Then two racks of one name, in two blocks, are two racks.
  std::optional<bool> planning;  // If this operation sets it.
  bool binds_directly = false;
  QueueSettings queue;
};

}  // namespace muster::sim
