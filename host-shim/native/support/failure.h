#pragma once

#include <cerrno>
#include <stdexcept>
#include <string>
#include <system_error>

#include "base/text.h"

namespace muster::shim {

// Something the program cannot go on from. Its message is one line that names the cause.
class Failure : public std::runtime_error {
 public:
  explicit Failure(const auto&... parts) : std::runtime_error(Concat(parts...)) {}
};

inline std::string LastSystemError() { return std::generic_category().message(errno); }

}  // namespace muster::shim
