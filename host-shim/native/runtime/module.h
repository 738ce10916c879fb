#pragma once

#include <cstddef>
#include <expected>
#include <initializer_list>
#include <string>
#include <string_view>

namespace muster::shim {

// One instance of the module, on any runtime.
class Module {
 public:
  virtual ~Module() = default;

  // Handles the parts, joined, as one buffer. The output is valid until the next call. An error
  // says why the instance is lost.
  virtual std::expected<std::string_view, std::string> Call(
      std::initializer_list<std::string_view> parts) = 0;

  [[nodiscard]] virtual std::size_t MemoryBytes() = 0;
};

}  // namespace muster::shim
