#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "engine/engine.h"

namespace muster {

// An engine's whole state, between two messages, as JSON.
std::string SaveState(const Engine& engine);

// An engine that goes on as the saved one would.
Result<std::unique_ptr<Engine>> LoadState(std::string_view state, Output& output);

}  // namespace muster
