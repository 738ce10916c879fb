#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "base/symbol.h"
#include "json/reader.h"
#include "kube/labels.h"
#include "kube/resource_list.h"
#include "kube/taints.h"
#include "objects/sample.h"

namespace muster {

inline constexpr std::string_view kHostnameLabel = "kubernetes.io/hostname";

// Version 1 of the stored state has only the sum of a pod's or a node's extended resources. That
// goes by this name until the object is seen again.
inline constexpr std::string_view kUnnamedResources = "muster.sched/unnamed";

// The fields of a node that Muster uses.
struct Node {
  static constexpr std::size_t kMostTaints = 256;

  Symbol name;
  Symbol uid;
  Labels labels;
  std::vector<Taint> taints;
  bool cordoned = false;
  ResourceList capacity;
  ResourceList allocatable;
  // From its annotation. One that cannot be read counts as absent, and will be written anew.
  std::optional<Sample> published;
  std::uint32_t last_listing = 0;

  // How much of a resource its pods may request. What it does not say rules no pod out, if the
  // kubelet would have said it.
  [[nodiscard]] Amount Allocatable(std::string_view resource) const;
  // Whether some pod might fit now that did not fit the node as it was `before`.
  [[nodiscard]] bool OffersMoreThan(const Node& before) const;
};

Node ReadNode(json::Reader& in, std::string_view& resource_version);

}  // namespace muster
