#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/symbol.h"
#include "json/reader.h"
#include "load/sample.h"
#include "pods/demand.h"

namespace muster {

// The fields of a node that Muster uses.
struct Node {
  Symbol name;
  Symbol uid;
  Resources capacity;
  Resources allocatable;
  bool cordoned = false;
  // Only to notice that a new node has become usable.
  std::int32_t taints = 0;
  std::int64_t extended_resources = 0;
  // From its annotation. One that cannot be read counts as absent, and will be written anew.
  std::optional<Sample> published;
  std::uint32_t last_listing = 0;

  // Whether some pod might fit now that did not fit the node as it was `before`.
  [[nodiscard]] bool OffersMoreThan(const Node& before) const {
    return (before.cordoned && !cordoned) || taints < before.taints ||
           extended_resources > before.extended_resources ||
           allocatable.cpu > before.allocatable.cpu ||
           allocatable.memory > before.allocatable.memory;
  }
};

Node ReadNode(json::Reader& in, std::string_view& resource_version);

}  // namespace muster
