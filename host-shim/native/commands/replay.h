#pragma once

#include <string>

#include "runtime/sandbox.h"

namespace muster::shim {

// `muster replay`: runs a recording again. Returns 1, having printed it, at the first output that
// differs. Throws a Failure, with the line, for a file that is not a sound recording. Given a
// job, it prints that job's story in place of the count of outputs.
int Replay(const Sandbox& sandbox, const std::string& file, const std::string& job);

}  // namespace muster::shim
