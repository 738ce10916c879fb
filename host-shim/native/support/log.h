#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/enum_names.h"
#include "base/text.h"

namespace muster::shim {

enum class Level : std::uint8_t { kDebug, kInfo, kWarn, kError };
constexpr auto EnumNames(Level) { return Names("debug", "info", "warn", "error"); }

enum class LogFormat : std::uint8_t { kText, kJson };
constexpr auto EnumNames(LogFormat) { return Names("text", "json"); }

void SetLogLevel(Level lowest);
void SetLogFormat(LogFormat format);
void LogLine(Level level, std::string_view message);

// Writes one line to standard error, whatever characters the parts hold.
void Log(Level level, const auto&... parts) { LogLine(level, Concat(parts...)); }

// Says why the program ends: as "muster: cause", or as an entry if the log is JSON.
void LogFailure(std::string_view cause);

// Replaces control characters, so that a user's text cannot forge a line or steer a terminal.
std::string OneLine(std::string_view text);

// Replaces each occurrence in `text`. A value of under six bytes is taken to be no secret.
void Hide(std::string_view secret, std::string& text);

}  // namespace muster::shim
