#pragma once

#include <memory>
#include <string_view>

#include "protocol/limits.h"

namespace muster {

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
