#include "base/check.h"

#include <array>
#include <charconv>
#include <string_view>

#ifndef __wasm__
#include <iostream>
#endif

namespace muster {
namespace {

// Static, because the heap may be what is broken.
std::array<char, 256> failed_check{};

}  // namespace

#ifdef __wasm__
[[gnu::weak]] void ReportFailedCheck(std::string_view /*place*/) {}
#else
void ReportFailedCheck(std::string_view place) { std::cerr << kCheckFailedAt << place << '\n'; }
#endif

void CheckFailed(std::source_location place) {
  constexpr std::size_t kRoomForLine = 16;
  char* end = failed_check.data();
  end += std::string_view(place.file_name()).copy(end, failed_check.size() - kRoomForLine);
  *end++ = ':';
  *std::to_chars(end, &failed_check.back(), place.line()).ptr = '\0';
  ReportFailedCheck(failed_check.data());
  __builtin_trap();
}

const char* FailedCheck() { return failed_check.data(); }

}  // namespace muster
