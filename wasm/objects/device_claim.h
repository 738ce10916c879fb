#pragma once

#include <cstdint>
#include <string_view>

#include "base/enum_names.h"
#include "objects/object_head.h"

namespace muster {

// A ResourceClaim.
struct DeviceClaim : ObjectHead {
  // Whom its devices are kept for.
  enum class Use : std::uint8_t { kUnallocated, kNobody, kOwner, kOthers };

  Symbol uid;
  Symbol version;
  Symbol owner;  // The UID of the pod for which it was made from a template, if it was.
  Use use = Use::kUnallocated;
};
constexpr auto EnumNames(DeviceClaim::Use) {
  return Names("unallocated", "nobody", "owner", "others");
}

DeviceClaim ReadDeviceClaim(json::Reader& in, std::string_view& resource_version);

}  // namespace muster
