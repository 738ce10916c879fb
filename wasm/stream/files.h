// Blocking reads and writes, for the commands around the core. Both return false on an error,
// which errno then names.
#pragma once

#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <string>
#include <string_view>

#include "base/check.h"

namespace muster {

// Calls `on_bytes` with each read, as soon as it arrives.
bool ReadAll(int file, auto&& on_bytes) {
  std::string buffer(std::size_t{64} << 10, '\0');
  while (true) {
    const ssize_t size = ::read(file, buffer.data(), buffer.size());
    Check(size <= std::ssize(buffer));
    if (size > 0) {
      on_bytes(std::string_view(buffer.data(), static_cast<std::size_t>(size)));
    } else if (size == 0 || errno != EINTR) {
      return size == 0;
    }
  }
}

inline bool WriteAll(int file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t size = ::write(file, bytes.data(), bytes.size());
    if (size < 0 && errno != EINTR) return false;
    if (size > 0) bytes.remove_prefix(static_cast<std::size_t>(size));
  }
  return true;
}

}  // namespace muster
