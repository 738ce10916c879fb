#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/symbol.h"
#include "json/reader.h"
#include "objects/demand.h"
#include "objects/sample.h"

namespace muster {

// The fields of a node that Muster uses.
struct Node {
  Symbol name;
  Symbol uid;
  Resources capacity;
  Resources allocatable;
  bool cordoned = false;
  std::int32_t taints = 0;  // Only to notice that a new node has become usable.
  // From its annotation. One that cannot be read counts as absent, and will be written anew.
  std::optional<Sample> published;
  std::uint32_t last_listing = 0;

  // Whether some pod might fit now that did not fit the node as it was `before`.
  [[nodiscard]] bool OffersMoreThan(const Node& before) const {
    return (before.cordoned && !cordoned) || taints < before.taints ||
           Larger(allocatable, before.allocatable) != before.allocatable;
  }
};

Node ReadNode(json::Reader& in, std::string_view& resource_version);

}  // namespace muster
