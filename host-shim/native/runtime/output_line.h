#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/time.h"

namespace muster::shim {

// One line of the module's output. Fields that its kind lacks are empty.
struct OutputLine {
  std::string text;
  std::string out, id;
  std::string result, code, message;
  std::int64_t line = 0;
  std::string value;  // JSON.
  std::int64_t request = 0;
  std::string method, path, content_type;
  std::string body;  // JSON.
  std::string resource, resource_version, continue_token, next;
  Millis at = kNever;
};

// Nothing if the line is not what the ABI describes.
std::optional<OutputLine> ParseOutputLine(std::string_view text);

}  // namespace muster::shim
