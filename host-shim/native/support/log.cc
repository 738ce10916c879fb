#include "support/log.h"

#include <chrono>

#include "base/timestamp.h"
#include "json/writer.h"
#include "stream/files.h"

namespace muster::shim {
namespace {

Level lowest_level = Level::kInfo;
LogFormat log_format = LogFormat::kText;

std::string Entry(Level level, std::string_view message) {
  const std::string time = FormatTimestamp(std::chrono::system_clock::now().time_since_epoch() /
                                           std::chrono::milliseconds(1));
  if (log_format == LogFormat::kText) return Concat(time, " ", NameOf(level), " ", message);
  return json::ObjectText([&](json::Writer& out) {
    out.Field("time", time);
    out.Field("level", level);
    out.Field("msg", message);
  });
}

}  // namespace

void SetLogLevel(Level lowest) { lowest_level = lowest; }
void SetLogFormat(LogFormat format) { log_format = format; }

void LogLine(Level level, std::string_view message) {
  if (level >= lowest_level) WriteAll(STDERR_FILENO, Entry(level, OneLine(message)) + "\n");
}

void LogFailure(std::string_view cause) {
  if (log_format == LogFormat::kJson) return LogLine(Level::kError, cause);
  WriteAll(STDERR_FILENO, Concat("muster: ", OneLine(cause), "\n"));
}

std::string OneLine(std::string_view text) {
  std::string line;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    // U+0080 to U+009F are control characters too.
    if (line.ends_with('\xC2') && byte >= 0x80 && byte <= 0x9F) line.back() = ' ';
    else line += byte < 0x20 || byte == 0x7F ? ' ' : c;
  }
  return line;
}

void Hide(std::string_view secret, std::string& text) {
  constexpr std::string_view kMask = "[hidden]";
  if (secret.size() < 6) return;
  for (auto at = text.find(secret); at != std::string::npos;
       at = text.find(secret, at + kMask.size()))
    text.replace(at, secret.size(), kMask);
}

}  // namespace muster::shim
