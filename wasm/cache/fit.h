#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/enum_names.h"
#include "cache/node_info.h"
#include "objects/pod.h"

namespace muster {

// Why a pod cannot go to a node.
struct Misfit {
  enum class Cause : std::uint8_t {
    kUnknownNode,
    kCordon,
    kTaint,
    kSelector,
    kHostPort,
    kResource
  };

  Cause cause;
  std::string_view subject;  // The key of the taint, or the resource.
};
constexpr auto EnumNames(Misfit::Cause) {
  return Names("unknown_node", "cordon", "taint", "selector", "host_port", "resource");
}

// The first that kube-scheduler would find, of those that the cache can tell. `also_taken` is room
// that is spoken for, beyond what the node's pods take.
std::optional<Misfit> WhyNotFit(const Shape& pod, const NodeInfo* node,
                                const Usage& also_taken = {});

}  // namespace muster
