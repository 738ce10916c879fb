#pragma once

#include <string>
#include <vector>

#include "runtime/sandbox.h"

namespace muster::shim {

// `muster eval`: feeds the files to the module and prints its output. Returns the exit code.
int Eval(const Sandbox& sandbox, const std::vector<std::string>& files);

}  // namespace muster::shim
