#include "protocol/output.h"

#include <algorithm>

namespace muster::protocol {

namespace {

template <typename... Kinds>
void ChooseKind(std::string_view out, std::variant<Unknown, Kinds...>& line) {
  ((out == Kinds::kOut ? void(line = Kinds{}) : void()), ...);
}

}  // namespace

Error ErrorAt(const Place& place, const muster::Error& error, std::string_view id) {
  return {.id = Symbol(id),
          .code = std::string(NameOf(error.code)),
          .message = error.Message(),
          .path = error.field,
          .file = std::string(place.file),
          .line = place.line,
          .index = place.index};
}

std::string_view TakeLine(std::string_view& output) {
  const std::string_view line = output.substr(0, output.find('\n'));
  output.remove_prefix(std::min(line.size() + 1, output.size()));
  return line;
}

Result<Line> ParseLine(std::string_view text) {
  Line line;
  json::Reader ahead(text);
  ahead.Member("out", [&] {
    ChooseKind(ahead.String(), line);
    ahead.Stop();
  });
  if (ahead.failed()) return std::unexpected(ahead.error());
  return std::visit(
      [&]<typename Kind>(const Kind& /*empty*/) -> Result<Line> { return Parse<Kind>(text); },
      line);
}

}  // namespace muster::protocol
