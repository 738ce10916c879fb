// How muster-sim.wasm and `muster simulate` end.
#pragma once

namespace muster::sim {

inline constexpr int kExitFailed = 1;
inline constexpr int kExitBadInput = 2;

}  // namespace muster::sim
