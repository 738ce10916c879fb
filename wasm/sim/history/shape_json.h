#pragma once

#include <memory>

#include "sim/cluster/objects.h"

namespace muster::sim {

// The spec of a pod with one container that has this shape, but for its rules about other pods.
std::shared_ptr<const PodSpec> SpecOf(const Shape& shape);

}  // namespace muster::sim
