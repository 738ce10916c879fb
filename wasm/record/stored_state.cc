#include "record/stored_state.h"

#include "record/archive.h"
#include "record/format.h"
#include "record/version1.h"

namespace muster {

std::string FormatState(const EngineState& state) {
  std::string text;
  json::Writer out(text);
  archive::Save<Format>(out, state);
  return text;
}

Result<EngineState> ParseState(std::int32_t version, std::string_view text) {
  json::Reader in(text);
  EngineState state = version == 1 ? ReadVersion1(in) : archive::Loaded<Format, EngineState>(in);
  in.ExpectEnd();
  if (in.failed()) return std::unexpected(in.error());
  return state;
}

}  // namespace muster
