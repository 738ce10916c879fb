// Reads a waiting job's message by the marks of protocol/queue.h.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/time.h"

namespace muster::protocol {

// Where a job stands in the queue. All are parts of the message.
struct Standing {
  std::string_view cause;  // What comes before the place, which is all if there is none.
  std::int32_t place = 0;
  std::string_view queue;
  std::optional<Millis> expected_start;
  std::string_view why_no_start;  // With its separator.

  [[nodiscard]] std::string WithoutFigures() const {
    return std::string(cause).append(why_no_start);
  }
};

// Users' text can look like a mark. So only the last place counts that is followed by what Muster
// writes there, and a time only at the very end.
Standing ReadStanding(std::string_view message);

}  // namespace muster::protocol
