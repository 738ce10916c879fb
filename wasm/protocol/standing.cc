#include "protocol/standing.h"

#include "base/text.h"
#include "base/timestamp.h"
#include "protocol/queue.h"

namespace muster::protocol {
namespace {

bool Skip(std::string_view& text, std::string_view mark) {
  if (!text.starts_with(mark)) return false;
  text.remove_prefix(mark.size());
  return true;
}

std::string_view TakeUpTo(std::string_view& text, char end) {
  const std::string_view taken = text.substr(0, text.find(end));
  text.remove_prefix(taken.size());
  return taken;
}

std::optional<Standing> ReadFrom(std::string_view message, std::size_t mark) {
  std::string_view rest = message.substr(mark + kPlaceMark.size());
  Standing standing{.cause = message.substr(0, mark),
                    .place = ParseInteger<std::int32_t>(TakeUpTo(rest, ',')).value_or(0)};
  if (standing.place <= 0 || !Skip(rest, kQueueMark)) return std::nullopt;
  standing.queue = TakeUpTo(rest, ';');
  if (standing.queue.empty() || standing.queue.contains('"')) return std::nullopt;
  if (Skip(rest, kExpectedStartMark)) {
    standing.expected_start = ParseTimestamp(rest);
    if (!standing.expected_start) return std::nullopt;
  } else if (rest.empty() || rest == kTooFarBack || rest.starts_with(kNoStartMark)) {
    standing.why_no_start = rest;
  } else {
    return std::nullopt;
  }
  return standing;
}

}  // namespace

Standing ReadStanding(std::string_view message) {
  for (auto mark = message.rfind(kPlaceMark); mark != std::string_view::npos;
       mark = message.substr(0, mark).rfind(kPlaceMark)) {
    if (const auto standing = ReadFrom(message, mark)) return *standing;
  }
  return {.cause = message};
}

}  // namespace muster::protocol
