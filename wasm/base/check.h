// Assertions about our own code, which run in every build. Bad input gets a Status instead.
#pragma once

#include <source_location>
#include <string_view>

namespace muster {

// Keeps the place for the host to log, and traps. The instance is lost.
[[noreturn, gnu::cold, gnu::noinline]] void CheckFailed(std::source_location place);

// The place of the check that failed, such as "wasm/cache/cache.cc:42", or an empty string.
const char* FailedCheck();

// Hears of the place before the trap. A module that can reach its host's log defines this.
void ReportFailedCheck(std::string_view place);
// How every log leads up to the place.
inline constexpr std::string_view kCheckFailedAt = "a check failed at ";

inline void Check(bool holds, std::source_location place = std::source_location::current()) {
  if (!holds) CheckFailed(place);
}

// What a pointer or an optional holds. In WebAssembly, reading through a null pointer does not
// trap.
auto& Checked(auto&& nullable, std::source_location place = std::source_location::current()) {
  if (!nullable) CheckFailed(place);
  return *nullable;
}

}  // namespace muster
