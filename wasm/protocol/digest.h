#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

namespace muster {

// 64-bit FNV-1a. It tells of accidents, not of forgeries.
class Digest {
 public:
  Digest& Add(std::string_view bytes) {
    for (const char c : bytes) state_ = (state_ ^ static_cast<unsigned char>(c)) * 0x100000001B3;
    return *this;
  }

  // Adds the module's output without its errors, which quote input that is not recorded.
  Digest& AddOutput(std::string_view lines) {
    while (!lines.empty()) {
      const std::string_view line =
          lines.substr(0, std::min(lines.find('\n'), lines.size() - 1) + 1);
      if (!line.starts_with(R"({"out":"error")")) Add(line);
      lines.remove_prefix(line.size());
    }
    return *this;
  }

  [[nodiscard]] std::string Hex() const {
    std::string hex;
    for (int shift = 60; shift >= 0; shift -= 4)
      hex += std::string_view("0123456789abcdef")[static_cast<std::size_t>(state_ >> shift & 0xF)];
    return hex;
  }

 private:
  std::uint64_t state_ = 0xCBF29CE484222325;
};

}  // namespace muster
