#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "protocol/group_key.h"
#include "runtime/host.h"

namespace muster::shim {

// One line of `muster queue`. Its figures are of the job's pods that have no node.
struct QueueRow {
  GroupKey key;
  std::int32_t pods = 0;
  std::map<Symbol, std::int64_t> requests;  // Millicores of CPU, and whole units of the rest.
  std::int32_t priority = 0;
  Millis created = 0;

  // From the pods' condition. The reason is empty if Muster has not answered.
  std::string reason;
  std::string message;  // Without the next three.
  std::int32_t place = 0;
  std::string queue;
  std::optional<Millis> expected_start;
  bool is_overdue = false;  // The message names a start that has passed.
};

// The jobs that wait for one of those schedulers or have an answer, in the order in which they are
// likely to go. The module needs only the pods that have no node.
std::vector<QueueRow> ReadQueueRows(Host& host, const std::vector<std::string>& schedulers,
                                    Millis now);

}  // namespace muster::shim
