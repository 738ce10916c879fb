#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace muster::fuzz {

// The same JSON value in other words: its members in reverse, without the nulls, with spaces, and
// with each "e" in a string escaped. Nothing if it is not JSON, repeats a key, or is very deep.
std::optional<std::string> Respelt(std::string_view text);

}  // namespace muster::fuzz
