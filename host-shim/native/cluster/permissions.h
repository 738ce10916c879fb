#pragma once

#include "protocol/output.h"

namespace muster::shim {

struct Permissions {
  bool node_writes = false;
  bool deletions = false;
};

// Whether the shim does this on the module's behalf: a pod's status patch, binding or read, an
// Event, a device claim's status patch, and if permitted a node's status patch and a pod's
// deletion. Even a subverted module can do nothing else with the shim's credentials.
bool IsAllowed(const protocol::Request& request, Permissions permissions);

}  // namespace muster::shim
