#include "preempt/orders.h"

#include <algorithm>
#include <limits>
#include <map>
#include <set>
#include <tuple>

#include "plan/search/ledger.h"

namespace muster {
namespace {

// What it takes to make room for more members on one node.
struct Clearing {
  std::size_t node = 0;
  Order candidates;
  std::int64_t tier = std::numeric_limits<std::int64_t>::min();
  std::int64_t members = 0;  // That it gains.
  double cost = 0;           // For each of those.
};

// A candidate's pods on one node.
struct Presence {
  const Candidate* candidate;
  std::vector<const Demand*> demands;
};

class Orderer {
 public:
  Orderer(const std::vector<Candidate>& candidates, Survey& survey, const NodeIndexes& indexes)
      : survey_(survey), on_node_(survey.nodes.size()) {
    for (const Candidate& candidate : candidates) {
      by_cost_.push_back(&candidate);
      for (const Pod* pod : candidate.pods) {
        const std::size_t* node = Find(indexes, pod->node);
        if (node == nullptr) continue;
        std::vector<Presence>& present = on_node_[*node];
        if (present.empty() || present.back().candidate != &candidate) {
          present.push_back({&candidate});
          ++nodes_of_[&candidate];
        }
        present.back().demands.push_back(&pod->demand());
      }
    }
  }

  std::vector<Order> Run() {
    std::vector<Clearing> clearings;
    for (std::size_t node = 0; node < on_node_.size(); ++node) {
      if (Clearing clearing = Clear(node); clearing.members > 0)
        clearings.push_back(std::move(clearing));
    }
    std::vector<Order> orders = {by_cost_};
    for (const bool shares_cost : {true, false}) {
      if (Order order = NodeByNode(clearings, shares_cost); std::ranges::count(orders, order) == 0)
        orders.push_back(std::move(order));
    }
    return orders;
  }

 private:
  // Of the job's largest members, which are the hardest to make room for.
  [[nodiscard]] std::int64_t MembersOn(std::size_t node) const {
    const auto size = [](const Demand* demand) {
      return std::tuple(demand->requests.Extended(), demand->requests.cpu(),
                        demand->requests.memory());
    };
    const auto largest =
        std::ranges::max_element(survey_.demands, {}, size) - survey_.demands.begin();
    const auto& set = survey_.problem.pod_sets[static_cast<std::size_t>(largest)];
    if (set.preference[node] == plan::Problem::PodSet::kBarred) return 0;
    return plan::TimesThatFit(set.request, survey_.problem.FreeOn(node), set.count);
  }

  Clearing Clear(std::size_t node) {
    Clearing clearing{node};
    const std::int64_t before = MembersOn(node);
    std::vector<const Demand*> freed;
    for (const auto& [candidate, demands] : on_node_[node]) {
      const auto is_in_the_way = [&](const Demand* each) {
        return survey_.IsInTheWay(node, *each);
      };
      if (clearing.members > 0) break;
      if (std::ranges::none_of(demands, is_in_the_way)) continue;
      for (const Demand* demand : demands) survey_.Free(node, *freed.emplace_back(demand), +1);
      clearing.candidates.push_back(candidate);
      clearing.tier = candidate->tier;
      clearing.members = MembersOn(node) - before;
    }
    for (const Demand* demand : freed) survey_.Free(node, *demand, -1);
    return clearing;
  }

  Order NodeByNode(std::vector<Clearing> clearings, bool shares_cost) const {
    for (Clearing& clearing : clearings) {
      for (const Candidate* candidate : clearing.candidates) {
        const std::int32_t nodes =
            std::min(Checked(Find(nodes_of_, candidate)), survey_.problem.needed);
        clearing.cost += candidate->cost / (shares_cost ? nodes : 1);
      }
      clearing.cost /= static_cast<double>(clearing.members);
    }
    const auto own_rank = [](const Clearing& each) {
      return std::tuple(each.tier, each.cost, each.node);
    };
    std::ranges::sort(clearings, {}, own_rank);
    const auto ranks = RanksOfDomains(clearings);
    std::ranges::sort(clearings, {}, [&](const Clearing& each) {
      return std::pair(Checked(Find(ranks, DomainOf(each.node))).rank(), own_rank(each));
    });

    Order order;
    std::set<const Candidate*> seen;
    const auto add = [&](const Candidate* candidate) {
      if (seen.insert(candidate).second) order.push_back(candidate);
    };
    for (const Clearing& clearing : clearings) std::ranges::for_each(clearing.candidates, add);
    std::ranges::for_each(by_cost_, add);
    return order;
  }

  // What the cheapest clearings that give the job its room in one required domain come to.
  struct DomainCost {
    std::int32_t domain = 0;
    std::int64_t members = 0;
    bool falls_short = true;
    std::int64_t tier = 0;
    double cost = 0;

    [[nodiscard]] std::tuple<bool, std::int64_t, double, std::int32_t> rank() const {
      return {falls_short, tier, cost, domain};
    }
  };

  std::map<std::int32_t, DomainCost> RanksOfDomains(
      const std::vector<Clearing>& cheapest_first) const {
    std::map<std::int32_t, DomainCost> domains;
    for (std::size_t node = 0; node < on_node_.size(); ++node) {
      domains.try_emplace(DomainOf(node), DomainOf(node)).first->second.members += MembersOn(node);
    }
    for (const Clearing& clearing : cheapest_first) {
      DomainCost& domain = domains[DomainOf(clearing.node)];
      if (!domain.falls_short) continue;
      domain.tier = clearing.tier;
      domain.cost += clearing.cost * static_cast<double>(clearing.members);
      domain.members += clearing.members;
      domain.falls_short = domain.members < survey_.problem.needed;
    }
    return domains;
  }

  [[nodiscard]] std::int32_t DomainOf(std::size_t node) const {
    const auto& level = survey_.problem.required_level;
    return level ? survey_.problem.levels[*level][node] : 0;
  }

  Survey& survey_;
  Order by_cost_;
  std::vector<std::vector<Presence>> on_node_;
  std::map<const Candidate*, std::int32_t> nodes_of_;
};

}  // namespace

std::vector<Order> OrdersFor(const std::vector<Candidate>& candidates, Survey& survey,
                             const NodeIndexes& indexes) {
  return Orderer(candidates, survey, indexes).Run();
}

}  // namespace muster
