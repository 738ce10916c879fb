// What the API server says when it refuses a request.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/text.h"
#include "json/reader.h"

namespace muster {

inline constexpr std::size_t kLongestExplanation = 1000;

// The message of a Status, or the first line of any other body.
inline std::string MessageIn(std::string_view body) {
  json::Reader in(body);
  std::string_view message;
  in.Member("message", [&] { message = in.String(); });
  return std::string(message.empty() ? body.substr(0, body.find_first_of("\r\n")) : message);
}

// One line for a person.
inline std::string ExplainAnswer(std::int32_t status, std::string_view body) {
  const std::string message = MessageIn(body);
  return message.empty() ? Concat("the API server answered ", status)
                         : Shorten(message, kLongestExplanation);
}

}  // namespace muster
