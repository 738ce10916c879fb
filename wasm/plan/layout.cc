#include "plan/layout.h"

#include <algorithm>

#include "base/natural_order.h"

namespace muster {
namespace {

struct Path {
  std::vector<Symbol> steps;  // The node's value for each level, and then its name.
  std::size_t depth = 0;      // It has no label on this level or below.
};

Path PathOf(const Node& node, const std::vector<Symbol>& keys) {
  Path path;
  for (const Symbol& key : keys) {
    path.steps.push_back(node.labels.Get(key));
    if (node.labels.Find(key) != nullptr) path.depth = path.steps.size();
  }
  path.steps.push_back(node.name);
  return path;
}

bool ComesFirst(const Path& one, const Path& other) {
  const auto [mine, theirs] = std::ranges::mismatch(one.steps, other.steps);
  return mine != one.steps.end() && IsNaturallyLess(*mine, *theirs);
}

// A node that is not labelled this deep is not known to be near any other.
bool ShareDomain(const Path& one, const Path& other, std::size_t level) {
  const auto depth = static_cast<std::ptrdiff_t>(level + 1);
  return level < one.depth && level < other.depth &&
         std::equal(one.steps.begin(), one.steps.begin() + depth, other.steps.begin());
}

}  // namespace

const std::vector<Symbol>& ProviderTopologyKeys() {
  static constexpr auto kKeys = Names(
      // GKE.
      "cloud.google.com/gce-topology-block", "cloud.google.com/gce-topology-subblock",
      "cloud.google.com/gce-topology-host",
      // EKS.
      "topology.k8s.aws/network-node-layer-1", "topology.k8s.aws/network-node-layer-2",
      "topology.k8s.aws/network-node-layer-3", "topology.k8s.aws/network-node-layer-4",
      // topograph, before and since it renamed them.
      "network.topology.nvidia.com/core", "network.topology.nvidia.com/spine",
      "network.topology.nvidia.com/leaf", "fabric.topograph.run/tier-3",
      "fabric.topograph.run/tier-2", "fabric.topograph.run/tier-1", "fabric.topograph.run/tier-0",
      // NVLink domains.
      "topology.k8s.aws/ultraserver-id", "network.topology.nvidia.com/accelerator",
      "accelerator.topograph.run/domain", "accelerator.topograph.run/sub-domain",
      "nvidia.com/gpu.clique");
  static const auto* const keys = new std::vector<Symbol>(kKeys.begin(), kKeys.end());
  return *keys;
}

Layout::Layout(const Cache& cache, const std::vector<Symbol>& keys) {
  for (const Symbol& key : keys) {
    const auto has_key = [&](const auto& entry) {
      return entry.second.node && entry.second.node->labels.Find(key) != nullptr;
    };
    if (std::ranges::any_of(cache.nodes(), has_key)) keys_.push_back(key);
  }
  std::vector<Path> paths;
  for (const auto& [name, info] : cache.nodes()) {
    if (info.node) paths.push_back(PathOf(*info.node, keys_));
  }
  std::ranges::sort(paths, ComesFirst);

  levels_.resize(keys_.size());
  for (std::size_t i = 0; i < paths.size(); ++i) {
    nodes_.push_back(paths[i].steps.back());
    places_[nodes_.back()] = i;
    for (std::size_t level = 0; level < levels_.size(); ++level) {
      plan::Problem::Domains& domains = levels_[level];
      domains.push_back(
          i == 0 ? 0 : domains.back() + (ShareDomain(paths[i - 1], paths[i], level) ? 0 : 1));
    }
  }
}

std::optional<std::size_t> Layout::LevelOf(const Symbol& key) const {
  const auto found = std::ranges::find(keys_, key);
  if (found == keys_.end()) return std::nullopt;
  return static_cast<std::size_t>(found - keys_.begin());
}

bool Layout::AreTogether(const Symbol& node, const Symbol& other,
                         std::optional<std::size_t> level) const {
  const std::size_t* one = Find(places_, node);
  const std::size_t* two = Find(places_, other);
  if (one == nullptr || two == nullptr) return false;
  if (levels_.empty()) return true;
  const plan::Problem::Domains& domains = levels_[level.value_or(levels_.size() - 1)];
  return domains[*one] == domains[*two];
}

}  // namespace muster
