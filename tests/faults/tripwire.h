#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace muster::test {

// WebAssembly instructions.
inline constexpr std::string_view kTrap{"\x00", 1};
inline constexpr std::string_view kEndlessLoop{"\x03\x40\x0c\x00\x0b", 5};

inline constexpr std::size_t kTrippingInput = std::size_t{1} << 20;

// The bytes of the built muster.wasm, changed so that a call with that much input runs
// `instructions` first. No input should make the real one trap or hang.
std::string ModuleWithTripwire(std::string_view instructions);

// Likewise, but an allocation of that size starts a call within the call, which fails a check.
std::string ModuleThatCallsItself();

}  // namespace muster::test
