#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "base/error.h"
#include "json/reader.h"

namespace muster::shim {

// Someone else's JSON, made safe to place inside an operation. It is exactly one value, and on one
// line, so that not even the module's recovery from a syntax error finds a message within it.
inline Result<std::string> Embeddable(std::string_view text) {
  json::Reader in(text);
  std::string value(in.Skip());
  in.ExpectEnd();
  if (in.failed()) return std::unexpected(in.error());
  std::ranges::replace(value, '\n', ' ');
  return value;
}

}  // namespace muster::shim
