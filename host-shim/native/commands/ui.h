#pragma once

#include <string>

namespace muster::shim {

// `muster ui`: serves the visualizer until it is told to stop. It opens on `file`, if one is given.
void ServeUi(const std::string& address, const std::string& file);

}  // namespace muster::shim
