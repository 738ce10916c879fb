#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "runtime/host.h"

namespace muster::shim {

// The module's reply to the query `stats`. Everything is 0 while there is no module.
struct Stats {
  bool ready = false;
  std::map<std::string, std::int64_t> numbers;

  [[nodiscard]] std::int64_t operator[](const std::string& name) const {
    const auto found = numbers.find(name);
    return found != numbers.end() ? found->second : 0;
  }
};

void AskStats(Host& host, std::function<void(const Stats&)> on_stats);

}  // namespace muster::shim
