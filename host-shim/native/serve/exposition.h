#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/queue.h"

namespace muster::shim {

struct Readings {
  // The values of the module's replies to the queries of these names. Empty while it is down.
  std::string_view stats;
  std::string_view metrics;
  std::vector<protocol::QueueView> queues;
  std::int64_t module_restarts = 0;
  std::size_t module_memory_bytes = 0;
};

// The body of /metrics, in Prometheus' text format.
std::string Exposition(const Readings& readings);

}  // namespace muster::shim
