#include "serve/stats.h"

#include <utility>

#include "base/text.h"
#include "json/reader.h"

namespace muster::shim {
namespace {

Stats ParseStats(std::string_view value) {
  Stats stats;
  json::Reader in(value);
  const auto read_number = [&](std::string name) {
    if (IsDigit(in.Peek())) stats.numbers[std::move(name)] = in.Integer(0, kNever);
  };
  in.Object([&](std::string_view key) {
    if (key == "ready") stats.ready = in.Bool();
    else if (in.Peek() != '{') read_number(std::string(key));
    else in.Object([&](std::string_view member) { read_number(Concat(key, ".", member)); });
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
