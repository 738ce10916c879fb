#pragma once

#include <string>

namespace muster::shim {

// One JSON value for each YAML document, with every key and scalar on the line where it was, so
// that later errors point into the user's file. Throws a Failure that names `file` and the line.
std::string YamlToJson(const std::string& yaml, const std::string& file);

}  // namespace muster::shim
