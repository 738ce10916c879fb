#include "planner_oracle.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <random>
#include <set>

namespace muster::test {
namespace {

using plan::Placement;
using plan::Problem;
using plan::Shortfall;
using Counts = std::vector<int>;  // Of members, by set.

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}
  int Roll(int low, int high) { return low + static_cast<int>(Index(std::size_t(high - low) + 1)); }
  std::size_t Index(std::size_t size) { return engine_() % size; }
  bool OneIn(int times) { return Roll(1, times) == 1; }

 private:
  std::mt19937_64 engine_;
};

void AddLevels(Dice& dice, Problem& problem) {
  Problem::Domains wider(problem.nodes.size());
  for (int levels = dice.Roll(0, 3); levels > 0; --levels) {
    const int parts = dice.Roll(1, 3);
    std::vector<int> numbers(27);  // Shuffled, so that their order differs between levels.
    std::iota(numbers.begin(), numbers.end(), 0);
    for (std::size_t i = 1; i < numbers.size(); ++i) std::swap(numbers[i], numbers[dice.Index(i)]);
    Problem::Domains& level = problem.levels.emplace_back();
    for (int& domain : wider) {
      domain = domain * parts + dice.Roll(0, parts - 1);
      level.push_back(numbers[std::size_t(domain)]);
    }
  }
  if (problem.levels.empty()) return;
  if (dice.OneIn(3)) problem.required_level = dice.Index(problem.levels.size());
  if (dice.OneIn(2)) problem.preferred_level = dice.Index(problem.levels.size());
}

void AddAntiAffinity(Dice& dice, Problem& problem) {
  Problem::Domains domains(problem.nodes.size());
  if (!problem.levels.empty() && dice.OneIn(3)) {
    domains = problem.levels[dice.Index(problem.levels.size())];
  } else if (dice.OneIn(3)) {
    std::iota(domains.begin(), domains.end(), 0);
  } else {
    for (int& domain : domains) domain = dice.Roll(plan::kNoDomain, 3);
  }
  for (Problem::PodSet& set : problem.pod_sets) {
    if (!dice.OneIn(3)) set.anti_affinities.push_back(problem.anti_affinities.size());
  }
  problem.anti_affinities.push_back(domains);
}

int Sum(const Counts& counts) { return std::accumulate(counts.begin(), counts.end(), 0); }

Counts CountsOf(const Placement& placement) {
  Counts counts;
  for (const auto& nodes : placement.nodes_by_set) counts.push_back(int(nodes.size()));
  return counts;
}

int Needed(const Problem& problem) {
  int at_least = 0;
  for (const Problem::PodSet& set : problem.pod_sets) at_least += set.at_least;
  return std::max({problem.needed, at_least, 1});
}

// How many of the needed members these are: each set's `at_least`, and any others for the rest.
int NeededAmong(const Problem& problem, const Counts& counts) {
  int missing = 0;
  for (std::size_t set = 0; set < counts.size(); ++set) {
    missing += std::max(problem.pod_sets[set].at_least - counts[set], 0);
  }
  return std::min(Sum(counts), Needed(problem) - missing);
}

int HomeOf(const Problem& problem, std::size_t node) {
  return problem.required_level ? problem.levels[*problem.required_level][node] : 0;
}

int NewPreferredDomains(const Problem& problem, const Placement& placement) {
  if (!problem.preferred_level) return 0;
  const Problem::Domains& level = problem.levels[*problem.preferred_level];
  std::set<int> domains;
  for (const auto& nodes : placement.nodes_by_set) {
    for (const std::size_t node : nodes) domains.insert(level[node]);
  }
  for (std::size_t node = 0; node < level.size(); ++node) {
    if (problem.nodes[node].has_members) domains.erase(level[node]);
  }
  return int(domains.size());
}

// Members that are added one at a time, each only if it breaks no rule.
class Occupancy {
 public:
  explicit Occupancy(const Problem& problem) : problem_(problem), free_(problem.free) {}

  bool Add(std::size_t set, std::size_t node) {
    const Problem::PodSet& pods = problem_.pod_sets[set];
    if (pods.preference[node] == Problem::PodSet::kBarred) return false;
    for (std::size_t d = 0; d < pods.request.size(); ++d) {
      if (free_[node * problem_.dimensions + d] < pods.request[d]) return false;
    }
    for (const std::size_t rule : pods.anti_affinities) {
      const int domain = problem_.anti_affinities[rule][node];
      if (domain != plan::kNoDomain && members_[{rule, domain}] > 0) return false;
    }
    Change(set, node, 1);
    return true;
  }

  void Change(std::size_t set, std::size_t node, int members) {
    const Problem::PodSet& pods = problem_.pod_sets[set];
    for (std::size_t d = 0; d < pods.request.size(); ++d) {
      free_[node * problem_.dimensions + d] -= members * pods.request[d];
    }
    for (const std::size_t rule : pods.anti_affinities) {
      members_[{rule, problem_.anti_affinities[rule][node]}] += members;
    }
  }

 private:
  const Problem& problem_;
  plan::Amounts free_;
  std::map<std::pair<std::size_t, int>, int> members_;
};

// For each required domain and all counts that fit it, the fewest new preferred domains.
using Truth = std::map<int, std::map<Counts, int>>;

class Enumeration {
 public:
  explicit Enumeration(const Problem& problem) : problem_(problem), cluster_(problem) {
    placement_.nodes_by_set.resize(problem.pod_sets.size());
    for (std::size_t node = 0; node < problem.nodes.size(); ++node) {
      home_ = HomeOf(problem, node);
      if (!truth_.contains(home_)) Extend(0, 0);
    }
  }

  const Truth& truth() const { return truth_; }

 private:
  void Extend(std::size_t set, std::size_t first_node) {
    if (set == problem_.pod_sets.size()) {
      const int domains = set == 1 ? NewPreferredDomains(problem_, placement_) : 0;
      int& fewest = truth_[home_].try_emplace(CountsOf(placement_), domains).first->second;
      fewest = std::min(fewest, domains);
      return;
    }
    Extend(set + 1, 0);
    auto& nodes = placement_.nodes_by_set[set];
    if (std::ssize(nodes) == problem_.pod_sets[set].count) return;
    for (std::size_t node = first_node; node < problem_.nodes.size(); ++node) {
      if (HomeOf(problem_, node) != home_ || !cluster_.Add(set, node)) continue;
      nodes.push_back(node);
      Extend(set, node);
      nodes.pop_back();
      cluster_.Change(set, node, -1);
    }
  }

  const Problem& problem_;
  Occupancy cluster_;
  Placement placement_;
  int home_ = 0;
  Truth truth_;
};

// The highest `measure` of any counts that fit, in one required domain or in any.
int Highest(const Truth& truth, const auto& measure, std::optional<int> only_home = {}) {
  int highest = 0;
  for (const auto& [home, fitting] : truth) {
    if (only_home && home != *only_home) continue;
    for (const auto& [counts, domains] : fitting) highest = std::max(highest, measure(counts));
  }
  return highest;
}

bool IsOneSimpleSet(const Problem& problem) {
  return problem.pod_sets.size() == 1 && problem.pod_sets[0].anti_affinities.size() <= 1;
}

// Whether each domain of `inner` lies within one of `outer`. A node in none is a domain of its own.
bool LiesWithin(const Problem::Domains& inner, const Problem::Domains& outer) {
  for (std::size_t a = 0; a < inner.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      if (inner[a] != inner[b] || inner[a] == plan::kNoDomain) continue;
      if (outer[a] != outer[b] || outer[a] == plan::kNoDomain) return false;
    }
  }
  return true;
}

std::string FaultInSpread(const Problem& problem, const Placement& placement, const Truth& truth) {
  if (!IsOneSimpleSet(problem) || !problem.preferred_level) return "";
  const Problem::Domains& preferred = problem.levels[*problem.preferred_level];
  for (const std::size_t rule : problem.pod_sets[0].anti_affinities) {
    const Problem::Domains& apart = problem.anti_affinities[rule];
    if (!LiesWithin(apart, preferred) && !LiesWithin(preferred, apart)) return "";
  }
  // Old members may draw the job to a required domain that is not the best for the new ones.
  const bool has_members = std::ranges::any_of(problem.nodes, &Problem::Node::has_members);
  for (const auto& [home, fitting] : truth) {
    if (has_members && home != HomeOf(problem, placement.nodes_by_set[0][0])) continue;
    const auto same = fitting.find(CountsOf(placement));
    if (same != fitting.end() && same->second < NewPreferredDomains(problem, placement)) {
      return "fewer preferred domains would do";
    }
  }
  return "";
}

std::string FaultAgainst(const Problem& problem, const Shortfall& shortfall, const Truth& truth) {
  if (shortfall.room < 0 || shortfall.room >= shortfall.needed) return "room is not short";
  if (shortfall.node_in_best_domain.has_value() != (problem.required_level && !truth.empty())) {
    return "the best domain is missing, or out of place";
  }
  if (!shortfall.pod_set) {
    if (shortfall.needed != Needed(problem)) return "the job needs another number";
    const int room = Highest(truth, [&](const Counts& c) { return NeededAmong(problem, c); });
    return shortfall.room < room ? "the job has more room" : "";
  }
  const std::size_t set = *shortfall.pod_set;
  Counts others;
  for (const Problem::PodSet& pods : problem.pod_sets) others.push_back(pods.count);
  others[set] = shortfall.needed - 1;
  if (NeededAmong(problem, others) == Needed(problem)) return "the set needs fewer";
  const auto members = [&](const Counts& counts) { return counts[set]; };
  const int home =
      shortfall.node_in_best_domain ? HomeOf(problem, *shortfall.node_in_best_domain) : 0;
  if (shortfall.room != Highest(truth, members)) return "the set has other room";
  return shortfall.room != Highest(truth, members, home) ? "that domain is not the best" : "";
}

std::string FaultAgainst(const Problem& problem, std::int64_t steps, const Truth& truth) {
  const plan::Outcome outcome = plan::Place(problem, steps);
  const bool may_give_up = steps <= 0 && !IsOneSimpleSet(problem);
  const int most = Highest(truth, [&](const Counts& counts) {
    return NeededAmong(problem, counts) == Needed(problem) ? Sum(counts) : 0;
  });
  if (const auto* shortfall = std::get_if<Shortfall>(&outcome)) {
    return most > 0 ? "it does fit" : FaultAgainst(problem, *shortfall, truth);
  }
  const auto* placement = std::get_if<Placement>(&outcome);
  if (!placement) return may_give_up ? "" : "undecided";
  if (std::string fault = FaultIn(problem, *placement); !fault.empty()) return fault;
  if (!may_give_up && Sum(CountsOf(*placement)) != most) return "more members fit";
  return FaultInSpread(problem, *placement, truth);
}

}  // namespace

Problem RandomProblem(std::uint64_t seed) {
  Dice dice(seed);
  Problem problem;
  const int sets = dice.Roll(1, 4);
  const std::size_t dimensions = problem.dimensions = 1 + dice.Index(2);
  const std::int64_t unit = dice.OneIn(10) ? std::int64_t{1} << 48 : 1;
  const bool has_members = dice.OneIn(4);
  problem.nodes.resize(dice.Index(sets == 1 ? 11 : 7));
  for (Problem::Node& node : problem.nodes) {
    for (std::size_t d = 0; d < dimensions; ++d) problem.free.push_back(dice.Roll(1, 9) * unit);
    node.worth = dice.Roll(0, 2);
    node.has_members = has_members && dice.OneIn(4);
  }
  int members = 0;
  problem.pod_sets.resize(std::size_t(sets));
  for (Problem::PodSet& set : problem.pod_sets) {
    for (std::size_t d = 0; d < dimensions; ++d) set.request.push_back(dice.Roll(0, 5) * unit);
    set.request[dice.Index(dimensions)] = dice.Roll(2, 5) * unit;
    set.count = dice.OneIn(20) ? 0 : dice.Roll(1, sets == 1 ? 7 : 6 - sets);
    set.at_least = dice.OneIn(3) ? dice.Roll(0, set.count) : 0;
    for (std::size_t node = 0; node < problem.nodes.size(); ++node) {
      set.preference.push_back(dice.OneIn(6) ? Problem::PodSet::kBarred : dice.Roll(0, 2));
    }
    members += set.count;
  }
  problem.needed = dice.OneIn(2) ? members : dice.Roll(0, members + 1);
  AddLevels(dice, problem);
  for (int rules = dice.Roll(-2, 3); rules > 0; --rules) AddAntiAffinity(dice, problem);
  return problem;
}

std::string FaultIn(const Problem& problem, const Placement& placement) {
  if (placement.nodes_by_set.size() != problem.pod_sets.size()) return "a set is missing";
  if (NeededAmong(problem, CountsOf(placement)) < Needed(problem)) return "too few members";
  const auto address = [&](std::size_t node) {
    std::vector<int> domains;
    domains.reserve(problem.levels.size());
    for (const Problem::Domains& level : problem.levels) domains.push_back(level[node]);
    return std::pair(domains, node);
  };
  Occupancy cluster(problem);
  std::set<int> homes;
  for (std::size_t set = 0; set < problem.pod_sets.size(); ++set) {
    const auto& nodes = placement.nodes_by_set[set];
    if (std::ssize(nodes) > problem.pod_sets[set].count) return "too many members";
    if (!std::ranges::is_sorted(nodes, {}, address)) return "not in the order of the topology";
    for (const std::size_t node : nodes) {
      if (!cluster.Add(set, node)) return "a member may not go to its node";
      homes.insert(HomeOf(problem, node));
    }
  }
  return homes.size() > 1 ? "more than one required domain" : "";
}

std::string FaultInPlanning(const Problem& problem, std::int64_t few_steps) {
  constexpr std::int64_t kAmpleSteps = std::int64_t{1} << 40;
  const Enumeration all(problem);
  return FaultAgainst(problem, kAmpleSteps, all.truth()) +
         FaultAgainst(problem, few_steps, all.truth());
}

}  // namespace muster::test
