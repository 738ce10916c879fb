#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "protocol/group_key.h"
#include "runtime/host.h"

namespace muster::shim {

// One line of `muster groups`.
struct GroupRow {
  GroupKey key;
  std::optional<std::int32_t> minimum;  // 0 for no gang; nothing if it is unknown or invalid.
  std::int32_t pods = 0;
  std::int32_t bound = 0;
  std::string reason;
  std::string message;
  bool reported = false;  // Whether those two are a running Muster's, from the pods' condition.
};

// The groups of a module that has listed the cluster, in its order. That module holds no pods, so
// for a gang that is being placed, what the running Muster has written on its members counts
// instead. So it does for an unknown minimum, if `objects_missing`.
std::vector<GroupRow> ReadGroupRows(Host& host, bool objects_missing);

}  // namespace muster::shim
