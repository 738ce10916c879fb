#pragma once

#include <compare>
#include <cstdint>

#include "base/interned.h"
#include "base/symbol.h"

namespace muster {

struct HostPort {
  std::int32_t number = 0;
  Symbol protocol;
  Symbol address;  // Empty for all of the node's.

  [[nodiscard]] bool ConflictsWith(const HostPort& other) const {
    return number == other.number && protocol == other.protocol &&
           (address.empty() || other.address.empty() || address == other.address);
  }
  [[nodiscard]] std::uint32_t hash() const { return HashAll(number, protocol, address); }
  bool operator==(const HostPort&) const = default;
  std::strong_ordering operator<=>(const HostPort&) const = default;
};

}  // namespace muster
