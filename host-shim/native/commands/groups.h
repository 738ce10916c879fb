#pragma once

#include "commands/mirror.h"

namespace muster::shim {

// `muster groups`: prints the cluster's groups, and what each waits for. It writes nothing there.
void PrintGroups(const Sandbox& sandbox, const ViewOptions& options);

}  // namespace muster::shim
