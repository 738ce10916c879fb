#pragma once

#include <string_view>
#include <variant>

#include "objects/device_claim.h"
#include "objects/disruption_budget.h"
#include "objects/group_object.h"
#include "objects/volumes.h"

namespace muster {

// An object that is only looked up by its name: any that the cache keeps, but pods and nodes.
using OtherObject = std::variant<GroupObject, VolumeClaim, Volume, DeviceClaim, DisruptionBudget>;

inline ObjectHead& HeadOf(OtherObject& object) {
  return *std::visit([](ObjectHead& head) { return &head; }, object);
}
inline const ObjectHead& HeadOf(const OtherObject& object) {
  return *std::visit([](const ObjectHead& head) { return &head; }, object);
}

inline OtherObject ReadOtherObject(json::Reader& in, ApiResource resource,
                                   std::string_view& resource_version) {
  if (resource == ApiResource::kVolumeClaims) return ReadVolumeClaim(in, resource_version);
  if (resource == ApiResource::kVolumes) return ReadVolume(in, resource_version);
  if (resource == ApiResource::kDeviceClaims) return ReadDeviceClaim(in, resource_version);
  if (resource == ApiResource::kDisruptionBudgets)
    return ReadDisruptionBudget(in, resource_version);
  return ReadGroupObject(in, resource, resource_version);
}

}  // namespace muster
