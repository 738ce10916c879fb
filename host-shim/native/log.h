#pragma once

#include <cstdint>
#include <string_view>

#include "base/enum_names.h"
#include "base/text.h"

namespace muster::shim {

enum class Level : std::uint8_t { kDebug, kInfo, kWarn, kError };
constexpr auto EnumNames(Level) { return Names("debug", "info", "warn", "error"); }

void SetLogLevel(Level lowest);
void LogLine(Level level, std::string_view message);

// Writes one line to standard error, whatever characters the parts hold.
void Log(Level level, const auto&... parts) { LogLine(level, Concat(parts...)); }

// Replaces control characters, so that a user's text cannot forge a line or steer a terminal.
std::string OneLine(std::string_view text);

}  // namespace muster::shim
