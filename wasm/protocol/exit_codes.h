// How muster-sim.wasm and the commands that run it end.
#pragma once

namespace muster::sim {

inline constexpr int kExitFailed = 1;
inline constexpr int kExitBadInput = 2;
// The answers of `muster fit`, other than "now".
inline constexpr int kExitStartsLater = 3;
inline constexpr int kExitNeverStarts = 4;
inline constexpr int kExitUnsure = 5;

}  // namespace muster::sim
