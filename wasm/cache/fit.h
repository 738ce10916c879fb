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

// The rest check a choice of the scheduler's, and so give it the benefit of the doubt: a node that
// is not known passes, as does a cordon, and a resource that the node does not list, which may be
// one that the scheduler is told to ignore, or gets from a device driver.
bool IsKnownNotToFit(const Shape& pod, const NodeInfo* node, const Usage& also_taken = {});
// The same for a pod that the node's totals include already.
bool IsKnownToOverbook(const Shape& pod, const NodeInfo* node);

// Whether the pod could go there if the node were empty.
bool CouldEverUse(const Shape& pod, const Node& node);

}  // namespace muster
