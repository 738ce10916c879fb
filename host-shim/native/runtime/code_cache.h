#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace muster::shim {

// The machine code of one .wasm file, kept in $XDG_CACHE_HOME/muster. That code runs outside any
// check, so a folder or file that another user can write is not used. Without a usable cache the
// module is simply compiled each time.
class CodeCache {
 public:
  explicit CodeCache(std::string_view wasm);

  [[nodiscard]] std::optional<std::string> Load() const;
  void Store(std::string_view code) const;

 private:
  std::filesystem::path file_;  // Empty if there is nowhere to keep it.
};

}  // namespace muster::shim
