#include "plan/surveyor.h"

#include <algorithm>
#include <numeric>

#include "base/check.h"

namespace muster {
namespace {

using plan::Problem;
using Dimension = Survey::Dimension;

// Where the value is in the list, which gets it if it is new.
template <typename T>
std::size_t IndexIn(std::vector<T>& list, const T& value) {
  const auto index = static_cast<std::size_t>(std::ranges::find(list, value) - list.begin());
  if (index == list.size()) list.push_back(value);
  return index;
}

std::vector<Dimension> DimensionsOf(const Job& job) {
  std::vector<Dimension> dimensions = {{Symbol(kPods)}};
  for (const Job::PodSet& set : job.pod_sets) {
    const Demand& demand = *set.kind.shape.demand;
    demand.requests.Each(
        [&](std::string_view name, Amount) { IndexIn(dimensions, {Symbol(name)}); });
    for (const HostPort& port : demand.host_ports) IndexIn(dimensions, {.port = port});
  }
  return dimensions;
}

// A port on every address also takes that port on each single one.
Amount RequestOf(const Demand& demand, const Dimension& dimension) {
  if (!dimension.resource.empty()) return demand.Of(dimension.resource);
  const auto takes = [&](const HostPort& port) {
    return port == dimension.port || (port.address.empty() && port.ConflictsWith(dimension.port));
  };
  return std::ranges::any_of(demand.host_ports, takes) ? 1 : 0;
}

// As in kube-scheduler, a taint that discourages outweighs a preferred affinity.
std::int32_t LikingOf(const Constraints& constraints, const Node& node) {
  constexpr std::int64_t kMostWeight = 1 << 20;
  const bool discouraged = std::ranges::any_of(node.taints, [&](const Taint& taint) {
    return taint.effect == Effect::kPreferNoSchedule && !Tolerates(constraints.tolerations, taint);
  });
  return static_cast<std::int32_t>(std::min(constraints.PreferenceFor(node), kMostWeight - 1) +
                                   (discouraged ? 0 : kMostWeight));
}

class Surveyor {
 public:
  Surveyor(const Job& job, const Cache& cache, const Layout& layout)
      : job_(job), cache_(cache), layout_(layout) {}

  Survey Run(const LoadTracker& load, Millis now) {
    survey_.dimensions = DimensionsOf(job_);
    problem().dimensions = survey_.dimensions.size();
    problem().needed = job_.needed;
    for (const Job::PodSet& set : job_.pod_sets) AddPodSet(set);
    problem().levels.resize(layout_.levels().size());
    problem().required_level = layout_.LevelOf(job_.required_topology);
    problem().preferred_level = layout_.LevelOf(job_.preferred_topology);

    const Symbol anchor = Anchor();
    survey_.nodes.reserve(layout_.nodes().size());
    problem().nodes.reserve(layout_.nodes().size());
    for (std::size_t place = 0; place < layout_.nodes().size(); ++place) {
      const Symbol& name = layout_.nodes()[place];
      const NodeInfo& info = Checked(cache_.FindNodeInfo(name));
      if (!HasRequiredLabel(name)) continue;
      if (!anchor.empty() && !layout_.AreTogether(name, anchor, problem().required_level)) continue;
      if (AddPreferences(Checked(info.node), load, now)) AddNode(info, place);
    }
    problem().free.resize(problem().nodes.size() * problem().dimensions);
    for (const PodAffinityTerm& term : anti_affinities_) AddAntiAffinity(term.topology_key);
    if (job_.NamesTopology()) {  // Then it also gets as few nodes as can be.
      Problem::Domains& own = problem().levels.emplace_back(problem().nodes.size());
      std::iota(own.begin(), own.end(), 0);
    }
    return std::move(survey_);
  }

 private:
  Problem& problem() { return survey_.problem; }

  [[nodiscard]] bool HasRequiredLabel(const Symbol& name) const {
    if (job_.required_topology.empty()) return true;
    const Node* node = cache_.FindNode(name);
    return node != nullptr && node->labels.Find(job_.required_topology) != nullptr;
  }

  // A node of the required domain, if the job has members in one already.
  [[nodiscard]] Symbol Anchor() const {
    if (job_.required_topology.empty()) return {};
    for (const Symbol& name : job_.nodes_in_use.names) {
      if (HasRequiredLabel(name)) return name;
    }
    return {};
  }

  void AddPodSet(const Job::PodSet& set) {
    Problem::PodSet added{.count = set.count, .at_least = set.at_least};
    for (const Dimension& dimension : survey_.dimensions)
      added.request.push_back(RequestOf(*set.kind.shape.demand, dimension));
    for (const PodAffinityTerm& term : set.kind.shape.constraints->apart_from_peers)
      IndexIn(added.anti_affinities, IndexIn(anti_affinities_, term));
    problem().pod_sets.push_back(std::move(added));
    survey_.demands.push_back(&*set.kind.shape.demand);
  }

  // Adds none, and returns false, if no member may use the node.
  bool AddPreferences(const Node& node, const LoadTracker& load, Millis now) {
    bool usable = false;
    for (std::size_t i = 0; i < job_.pod_sets.size(); ++i) {
      const Shape& shape = job_.pod_sets[i].kind.shape;
      const bool allowed = job_.pod_sets[i].kind.MayUse(node);
      usable = usable || allowed;
      problem().pod_sets[i].preference.push_back(
          allowed ? LikingOf(*shape.constraints, node) * Survey::kPerLiking +
                        load.ScoreFor(*shape.demand, node.name, now).rank
                  : Problem::PodSet::kBarred);
    }
    if (usable) return true;
    for (Problem::PodSet& set : problem().pod_sets) set.preference.pop_back();
    return false;
  }

  void AddNode(const NodeInfo& info, std::size_t place) {
    survey_.nodes.push_back(&info);
    problem().nodes.push_back({.has_members = job_.nodes_in_use.contains(Checked(info.node).name)});
    for (std::size_t level = 0; level < layout_.levels().size(); ++level)
      problem().levels[level].push_back(layout_.levels()[level][place]);
  }

  void AddAntiAffinity(const Symbol& key) {
    HashMap<Symbol, std::int32_t> numbers;
    Problem::Domains& domains = problem().anti_affinities.emplace_back();
    for (const NodeInfo* info : survey_.nodes) {
      const Symbol* value = Checked(info->node).labels.Find(key);
      const auto next = static_cast<std::int32_t>(numbers.size());
      domains.push_back(value != nullptr ? numbers.try_emplace(*value, next).first->second
                                         : plan::kNoDomain);
    }
  }

  const Job& job_;
  const Cache& cache_;
  const Layout& layout_;
  Survey survey_;
  std::vector<PodAffinityTerm> anti_affinities_;
};

}  // namespace

Survey SurveyFor(const Job& job, const Cache& cache, const Layout& layout, const LoadTracker& load,
                 Millis now) {
  return Surveyor(job, cache, layout).Run(load, now);
}

}  // namespace muster
