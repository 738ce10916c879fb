#include "plan/explain.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "base/check.h"
#include "base/text.h"

namespace muster {
namespace {

using plan::Problem;

// "rack" from "example.com/rack".
std::string_view NameOfLevel(std::string_view key) { return key.substr(key.rfind('/') + 1); }

std::string Describe(const Dimension& dimension, Amount amount) {
  if (dimension.resource.empty()) return Concat("host port ", dimension.port.number);
  if (dimension.resource == kPods) return "a pod slot";
  return Concat(FormatAmount(dimension.resource, amount), " ", dimension.resource);
}

// Why no node is open to a pod, by the first filter that turns each down.
std::string WhyNoNode(const Job& job, const MemberKind& kind, const Cache& cache) {
  const Constraints& constraints = *kind.shape.constraints;
  std::map<std::string, std::int64_t> causes;
  for (const auto& [name, info] : cache.nodes()) {
    if (!info.node) continue;
    const Taint* taint = constraints.UntoleratedTaint(*info.node);
    ++causes[!constraints.Selects(*info.node)            ? "not selected"
             : constraints.IsKeptOffByCordon(*info.node) ? "cordoned"
             : taint != nullptr                          ? Concat("tainted with ", taint->key)
             : !kind.volume_reach->Includes(*info.node)  ? "out of its volumes' reach"
             : kind.ruled_out->contains(name)
                 ? "ruled out by the scheduler"
                 : Concat("outside its ", NameOfLevel(job.required_topology))];
  }
  std::string list;
  for (const auto& [cause, nodes] : causes)
    list += Concat(list.empty() ? "" : ", ", nodes, " ", cause);
  return Concat("no node is open to it: ", Shorten(list, 300));
}

// One pod set that is short of room on its own.
class ShortSet {
 public:
  ShortSet(const Survey& survey, std::size_t index)
      : survey_(survey), set_(survey.problem.pod_sets[index]) {
    for (std::size_t node = 0; node < survey.nodes.size(); ++node) {
      if (set_.preference[node] != Problem::PodSet::kBarred) open_.push_back(node);
    }
  }

  [[nodiscard]] std::size_t open_nodes() const { return open_.size(); }

  // The fewest dimensions that explain how little room there is, scarcest first.
  [[nodiscard]] std::vector<std::size_t> Limiting() const {
    std::vector<std::tuple<Amount, bool, std::size_t>> by_scarcity;
    std::vector<std::size_t> all;
    for (std::size_t each = 0; each < set_.request.size(); ++each) {
      if (set_.request[each] == 0) continue;
      const bool is_device = IsExtendedResource(survey_.dimensions[each].resource);
      by_scarcity.emplace_back(RoomBy({each}), !is_device, each);
      all.push_back(each);
    }
    std::ranges::sort(by_scarcity);
    std::vector<std::size_t> limiting;
    for (const Amount actual = RoomBy(all); const auto& [room, is_plain, each] : by_scarcity) {
      limiting.push_back(each);
      if (RoomBy(limiting) == actual) break;
    }
    return limiting;
  }

  // How many of its members the largest node that is open to it takes, when it is empty.
  [[nodiscard]] Amount MostOnOneNode() const {
    Amount most = 0;
    for (const std::size_t node : open_) {
      Amount members = set_.anti_affinities.empty() ? kLargestAmount : 1;
      for (std::size_t each = 0; each < set_.request.size(); ++each) {
        const Amount all = survey_.terrain().CapacityOf(node, each);
        if (set_.request[each] > 0) members = std::min(members, all / set_.request[each]);
      }
      most = std::max(most, members);
    }
    return most;
  }

  [[nodiscard]] std::string Describe(const std::vector<std::size_t>& dimensions) const {
    std::string text;
    for (const std::size_t each : dimensions) {
      text += Concat(text.empty() ? "" : " and ",
                     muster::Describe(survey_.dimensions[each], set_.request[each]));
    }
    return text;
  }

 private:
  [[nodiscard]] Amount RoomBy(const std::vector<std::size_t>& dimensions) const {
    Amount room = 0;
    for (const std::size_t node : open_) {
      Amount members = kLargestAmount;
      for (const std::size_t each : dimensions)
        members = std::min(members, survey_.problem.FreeOn(node)[each] / set_.request[each]);
      room = AddAmounts(room, members);
    }
    return room;
  }

  const Survey& survey_;
  const Problem::PodSet& set_;
  std::vector<std::size_t> open_;
};

// " in one rack; the best, r2, has ", up to the amount.
std::string WhereItLooked(const Job& job, const Survey& survey, const plan::Shortfall& shortfall,
                          bool all_nodes_are_open) {
  if (job.required_topology.empty() || !shortfall.node_in_best_domain)
    return all_nodes_are_open ? "; the cluster has " : "; the nodes that are open to it have ";
  const Node& node = Checked(survey.nodes[*shortfall.node_in_best_domain]->node);
  const std::string_view level = NameOfLevel(job.required_topology);
  const Symbol domain = node.labels.Get(job.required_topology);
  if (job.nodes_in_use.names.empty())
    return Concat(" in one ", level, "; the best, ", domain, ", has ");
  return Concat(" in its ", level, "; ", domain, " has ");
}

}  // namespace

Verdict Explain(Verdict::Kind kind, const Job& job, const Survey& survey,
                const plan::Shortfall& shortfall, const Cache& cache) {
  if (!shortfall.pod_set) {
    const bool all_open = std::ssize(survey.nodes) == cache.node_count();
    return {kind, Concat("needs room for ", CountOf(shortfall.needed, "pod"), " of ",
                         CountOf(std::ssize(job.pod_sets), "shape"),
                         WhereItLooked(job, survey, shortfall, all_open), "room for ",
                         shortfall.room, " at most")};
  }
  const MemberKind& member = job.pod_sets[*shortfall.pod_set].kind;
  const ShortSet set(survey, *shortfall.pod_set);
  if (set.open_nodes() == 0) return {kind, WhyNoNode(job, member, cache)};

  const bool never = kind == Verdict::Kind::kNeverFits;
  const std::vector<std::size_t> limiting = set.Limiting();
  const Amount per_node = set.MostOnOneNode();
  std::string why = per_node <= 1
                        ? Concat("needs ", CountOf(shortfall.needed, "node"), " with ",
                                 set.Describe(limiting), never ? "" : " free")
                        : Concat("needs room for ", CountOf(shortfall.needed, "pod"), " with ",
                                 set.Describe(limiting), shortfall.needed > 1 ? " each" : "");
  for (const PodAffinityTerm& term : member.shape.constraints->apart_from_peers) {
    if (term.topology_key != kHostnameLabel)
      why += Concat(", one in each ", NameOfLevel(term.topology_key));
  }
  const bool all_open = std::cmp_equal(set.open_nodes(), cache.node_count());
  why += Concat(WhereItLooked(job, survey, shortfall, all_open), per_node <= 1 ? "" : "room for ",
                shortfall.room);
  if (never && per_node > 0) {
    const Amount missing = (shortfall.needed - shortfall.room - 1) / per_node + 1;
    why += Concat(", so ", CountOf(missing, "node"), missing == 1 ? " is" : " are", " missing");
  }
  return {kind, std::move(why)};
}

}  // namespace muster
