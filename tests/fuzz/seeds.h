// Inputs to start from, out of the files and generators that other tests use.
#pragma once

#include <string_view>

#include "fuzz/target.h"

namespace muster::fuzz {

// Each is a run of calls into the module, one a line.
Texts Sessions();

// The distinct values of the members with this name, anywhere in those sessions.
Texts ValuesInSessions(std::string_view key);

// States in which all components have something under way.
Texts States();

// tests/scenarios, as JSON.
Texts Scenarios();

}  // namespace muster::fuzz
