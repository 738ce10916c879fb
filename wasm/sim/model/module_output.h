#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/symbol.h"
#include "base/time.h"
#include "protocol/api_resource.h"

namespace muster::sim {

// One line of the module's output. Each kind of line sets some of these fields.
struct OutputLine {
  std::string out;
  Symbol id;
  std::string result;
  std::string code;
  std::string message;
  std::string_view value;  // JSON, within the line.

  std::int64_t request = 0;
  std::string method;
  std::string path;
  std::string_view body;  // JSON, within the line.

  ApiResource resource = ApiResource::kPods;
  std::uint64_t version = 0;
  std::string continue_token;
  std::string next;
  Millis at = kNever;
};

// `out` is empty if the line cannot be read.
OutputLine ReadOutputLine(std::string_view text);

}  // namespace muster::sim
