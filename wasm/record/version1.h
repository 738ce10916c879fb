#pragma once

#include "engine/state.h"
#include "json/reader.h"

namespace muster {

// The step from version 1 of the stored state.
EngineState ReadVersion1(json::Reader& in);

}  // namespace muster
