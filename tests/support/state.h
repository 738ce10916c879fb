// The state within a snapshot of one page, for tests that look into it or forge it.
#pragma once

#include <string>
#include <string_view>

#include "json/reader.h"
#include "json/writer.h"
#include "module/instance.h"
#include "protocol/digest.h"
#include "record/stored_state.h"

namespace muster::test {

inline std::string StateOf(Instance& instance) {
  std::string state;
  json::Reader in(instance.Call(R"({"op":"snapshot","id":"an id that nothing else has"})"));
  in.Member("value",
            [&] { in.Member("state", [&] { in.Member("data", [&] { state = in.String(); }); }); });
  return state;
}

// With the right checksum, whatever the state is.
inline std::string RestoreMessage(std::string_view state, std::int32_t version = kStateVersion) {
  return json::ObjectText([&](json::Writer& out) {
    out.Field("op", "restore");
    out.Key("state").Object([&] {
      out.Field("version", version);
      out.Field("page", 0);
      out.Field("pages", 1);
      out.Field("checksum", Digest().Add(state).Hex());
      out.Field("data", state);
    });
  });
}

}  // namespace muster::test
