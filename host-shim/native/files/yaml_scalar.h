#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace muster::shim {

// The JSON for an unquoted scalar that is a number, a boolean or null, or nothing if it is text.
// The rules are kubectl's, which are mostly those of YAML 1.1: `no` is false and `010` is 8.
std::optional<std::string> JsonLiteral(std::string_view scalar);

}  // namespace muster::shim
