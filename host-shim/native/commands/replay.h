#pragma once

#include <string>

#include "runtime/sandbox.h"

namespace muster::shim {

// `muster replay`: runs a recording again. Returns 1, having printed it, at the first output that
// differs. Throws a Failure, with the line, for a file that is not a sound recording.
int Replay(const Sandbox& sandbox, const std::string& file);

}  // namespace muster::shim
