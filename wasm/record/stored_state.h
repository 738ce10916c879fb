#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/error.h"
#include "engine/state.h"

namespace muster {

inline constexpr std::int32_t kStateVersion = 2;

// As JSON, in the present version.
std::string FormatState(const EngineState& state);

// Of any version up to the present one. The error is about the text alone: whether the state makes
// sense is for the engine to say.
Result<EngineState> ParseState(std::int32_t version, std::string_view text);

}  // namespace muster
