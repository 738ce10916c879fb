#pragma once

#include <optional>

#include "engine/components.h"

namespace muster {

// The best of the nodes, so that the scheduler has none to score: by load, and for a pod with
// devices the fullest. Nothing for a pod of which the scheduler's own scores know more.
std::optional<Symbol> ChooseNode(const Pod& pod, Offer nodes, const Components& parts);

}  // namespace muster
