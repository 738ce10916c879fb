#pragma once

#include <string_view>

#include "base/names.h"
#include "commands/run.h"
#include "runtime/host.h"

namespace muster::shim {

// Gives the module the settings file, and then what the flags set. Throws a Failure, with the line
// if the file is to blame.
void Configure(Host& host, const RunOptions& options);

// From "NAMESPACE/NAME"; empty if no Lease is named.
ObjectName LeaseName(std::string_view text);

}  // namespace muster::shim
