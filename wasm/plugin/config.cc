#include "plugin/config.h"

#include "json/reader.h"

namespace muster::plugin {
namespace {

bool IsWrapped(json::Reader in) {
  bool wrapped = false;
  in.Member("scoring", [&] { wrapped = true; });
  return wrapped;
}

}  // namespace

Result<ScoringSettings> ParseGuestConfig(std::string_view text) {
  ScoringSettings settings;
  json::Reader in(text);
  if (IsWrapped(in.Fork())) {
    in.Object([&](std::string_view key) {
      if (key == "scoring") ReadScoringSettings(in, settings);
      else in.FailUnknownField();
    });
  } else if (in.Peek() != '\0') {
    ReadScoringSettings(in, settings);
  }
  in.ExpectEnd();
  if (in.failed()) return std::unexpected(in.error());
  return settings;
}

}  // namespace muster::plugin
