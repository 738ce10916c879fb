#pragma once

#include <string>
#include <vector>

#include "support/json.h"

namespace muster::test {

// Each place at which `now` departs from `released`, as a line that starts with its JSON pointer.
// An object may have gained fields.
std::vector<std::string> Departures(const Json& released, const Json& now);

// The same, given the entries of corrections.json for this result. Each has `at`, a JSON pointer,
// `now`, the value that is right there, and a `reason`. With no `now`, the value must be gone. An
// entry that corrects nothing is a departure too.
std::vector<std::string> Departures(Json released, const Json& now, const Lines& corrections);

}  // namespace muster::test
