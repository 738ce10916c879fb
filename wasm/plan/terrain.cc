#include "plan/terrain.h"

#include <algorithm>
#include <numeric>

#include "base/check.h"

namespace muster {
namespace {

using plan::Problem;

// Where the value is in the list, which gets it if it is new.
template <typename T>
std::size_t IndexIn(std::vector<T>& list, const T& value) {
  const auto index = static_cast<std::size_t>(std::ranges::find(list, value) - list.begin());
  if (index == list.size()) list.push_back(value);
  return index;
}

bool HasLabel(const Node* node, const Symbol& key) {
  return node != nullptr && node->labels.Find(key) != nullptr;
}

// As in kube-scheduler, a taint that discourages outweighs a preferred affinity.
std::int32_t LikingOf(const Constraints& constraints, const Node& node) {
  constexpr std::int64_t kMostWeight = 1 << 20;
  return static_cast<std::int32_t>(std::min(constraints.PreferenceFor(node), kMostWeight - 1) +
                                   (constraints.IsDiscouragedBy(node) ? 0 : kMostWeight));
}

class Mapper {
 public:
  Mapper(const Terrain::Key& key, const Layout& layout) : terrain_{key}, layout_(layout) {}

  Terrain Run(const Cache& cache) {
    std::vector<PodAffinityTerm> anti_affinities;
    for (const MemberKind& kind : key_.kinds) {
      Problem::PodSet& set = problem_.pod_sets.emplace_back();
      for (const PodAffinityTerm& term : kind.shape.constraints->apart_from_peers)
        IndexIn(set.anti_affinities, IndexIn(anti_affinities, term));
    }
    problem_.dimensions = key_.dimensions.size();
    problem_.levels.resize(layout_.levels().size());
    problem_.required_level = layout_.LevelOf(key_.required_topology);
    problem_.preferred_level = layout_.LevelOf(key_.preferred_topology);

    for (std::size_t place = 0; place < layout_.nodes().size(); ++place) {
      const NodeInfo& info = Checked(cache.FindNodeInfo(layout_.nodes()[place]));
      const Node& node = Checked(info.node);
      if (IsInRequiredDomain(node) && AddPreferences(node)) AddNode(info, place);
    }
    for (const PodAffinityTerm& term : anti_affinities) AddAntiAffinity(term.topology_key);
    // A job that names a topology also gets as few nodes as can be.
    if (!key_.required_topology.empty() || !key_.preferred_topology.empty()) {
      Problem::Domains& own = problem_.levels.emplace_back(terrain_.nodes.size());
      std::iota(own.begin(), own.end(), 0);
    }
    return std::move(terrain_);
  }

 private:
  [[nodiscard]] bool IsInRequiredDomain(const Node& node) const {
    if (key_.required_topology.empty()) return true;
    return HasLabel(&node, key_.required_topology) &&
           (key_.anchor.empty() ||
            layout_.AreTogether(node.name, key_.anchor, problem_.required_level));
  }

  // Adds none, and returns false, if no member may use the node.
  bool AddPreferences(const Node& node) {
    bool usable = false;
    for (std::size_t set = 0; set < key_.kinds.size(); ++set) {
      const MemberKind& kind = key_.kinds[set];
      const bool allowed = kind.MayUse(node);
      usable = usable || allowed;
      problem_.pod_sets[set].preference.push_back(
          allowed ? LikingOf(*kind.shape.constraints, node) * kPerLiking
                  : Problem::PodSet::kBarred);
    }
    if (usable) return true;
    for (Problem::PodSet& set : problem_.pod_sets) set.preference.pop_back();
    return false;
  }

  void AddNode(const NodeInfo& info, std::size_t place) {
    const Node& node = Checked(info.node);
    terrain_.nodes.push_back(&info);
    for (const auto& [resource, port] : key_.dimensions)
      terrain_.capacities.push_back(resource.empty() ? 1 : node.Allocatable(resource));
    terrain_.devices.push_back(node.allocatable.Extended());
    for (std::size_t level = 0; level < layout_.levels().size(); ++level)
      problem_.levels[level].push_back(layout_.levels()[level][place]);
  }

  void AddAntiAffinity(const Symbol& label) {
    HashMap<Symbol, std::int32_t> numbers;
    Problem::Domains& domains = problem_.anti_affinities.emplace_back();
    for (const NodeInfo* info : terrain_.nodes) {
      const Symbol* value = Checked(info->node).labels.Find(label);
      const auto next = static_cast<std::int32_t>(numbers.size());
      domains.push_back(value != nullptr ? numbers.try_emplace(*value, next).first->second
                                         : plan::kNoDomain);
    }
  }

  Terrain terrain_;
  const Terrain::Key& key_ = terrain_.key;
  Problem& problem_ = terrain_.problem;
  const Layout& layout_;
};

}  // namespace

Terrain::Key Terrain::Key::For(const Job& job, const Cache& cache) {
  Key key{{}, {{Symbol(kPods)}}, job.required_topology, job.preferred_topology};
  for (const Job::PodSet& set : job.pod_sets) {
    const Demand& demand = *set.kind.shape.demand;
    demand.requests.Each(
        [&](std::string_view name, Amount) { IndexIn(key.dimensions, {Symbol(name)}); });
    for (const HostPort& port : demand.host_ports) IndexIn(key.dimensions, {.port = port});
    key.kinds.emplace_back(set.kind).shape.demand = {};
  }
  if (job.required_topology.empty()) return key;
  const auto anchor = std::ranges::find_if(job.nodes_in_use.names, [&](const Symbol& name) {
    return HasLabel(cache.FindNode(name), job.required_topology);
  });
  if (anchor != job.nodes_in_use.names.end()) key.anchor = *anchor;
  return key;
}

Terrain TerrainFor(const Terrain::Key& key, const Cache& cache, const Layout& layout) {
  return Mapper(key, layout).Run(cache);
}

}  // namespace muster
