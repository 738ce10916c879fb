#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "kube/selectors.h"
#include "objects/object_head.h"

namespace muster {

// A PodDisruptionBudget, as its controller has last worked it out.
struct DisruptionBudget : ObjectHead {
  std::optional<LabelSelector> selector;  // Without one it covers no pod.
  std::int32_t allowed = 0;               // 0 until the controller has seen the latest spec.
  std::int32_t desired_healthy = 0;
};

DisruptionBudget ReadDisruptionBudget(json::Reader& in, std::string_view& resource_version);

}  // namespace muster
