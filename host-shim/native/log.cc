#include "log.h"

#include <algorithm>
#include <chrono>

#include "kube/timestamp.h"
#include "stream/files.h"

namespace muster::shim {
namespace {

Level lowest_level = Level::kInfo;

}  // namespace

void SetLogLevel(Level lowest) { lowest_level = lowest; }

void LogLine(Level level, std::string_view message) {
  if (level < lowest_level) return;
  const auto now =
      std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
  WriteAll(STDERR_FILENO,
           Concat(FormatTimestamp(now), " ", NameOf(level), " ", OneLine(message), "\n"));
}

std::string OneLine(std::string_view text) {
  std::string line(text);
  std::ranges::replace_if(line, [](unsigned char c) { return c < 0x20 || c == 0x7F; }, ' ');
  return line;
}

}  // namespace muster::shim
