#include "serve/stats.h"

#include <utility>

#include "base/text.h"
#include "json/reader.h"

namespace muster::shim {
namespace {

Stats ParseStats(std::string_view value) {
  Stats stats;
  json::Reader in(value);
  in.Object([&](std::string_view key) {
    if (key == "ready") stats.ready = in.Bool();
    else if (IsDigit(in.Peek())) stats.numbers[std::string(key)] = in.Integer(0, kNever);
  });
  return stats;
}

}  // namespace

void AskStats(Host& host, std::function<void(const Stats&)> on_stats) {
  host.Ask(
      "query", [](json::Writer& out) { out.Field("what", "stats"); },
      [on_stats = std::move(on_stats)](const OutputLine& reply) {
        on_stats(ParseStats(reply.value));
      });
}

}  // namespace muster::shim
