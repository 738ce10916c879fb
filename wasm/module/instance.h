#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

namespace muster {

inline constexpr std::size_t kMaxInputBytes = std::size_t{64} << 20;

// One Muster: JSON messages in, JSON Lines out. Every build's entry point is a thin layer on this.
class Instance {
 public:
  Instance();
  ~Instance();
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;

  // Handles any number of whole messages. The result is valid until the next call.
  std::string_view Call(std::string_view input);

  struct Parts;

 private:
  std::unique_ptr<Parts> parts_;
};

}  // namespace muster
