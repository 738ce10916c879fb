#include "plan/search/mixed.h"

#include <algorithm>
#include <list>
#include <tuple>

#include "plan/search/bound.h"
#include "plan/search/choose.h"
#include "plan/search/pack.h"
#include "plan/search/room_tree.h"
#include "plan/search/search.h"
#include "plan/search/shortfall.h"

namespace muster::plan {
namespace {

// A domain that the bound does not rule out.
struct Candidate {
  const Domain* domain;
  Supply supply;
  std::int64_t most;
};
using Candidates = std::vector<Candidate>;

class MixedPlanner {
 public:
  MixedPlanner(Ledger& ledger, const Nodes& nodes, std::int64_t& steps)
      : ledger_(ledger),
        problem_(ledger.problem()),
        nodes_(nodes),
        steps_(steps),
        bound_(problem_),
        wanted_(AllWanted(problem_)),
        all_(AllMembers(problem_)),
        fewest_(FewestMembers(problem_)),
        supply_(SupplyOf(ledger, nodes, steps)),
        tree_(ledger, ScarcestFirst(problem_, supply_).front(), nodes, steps) {}

  Verdict Place() {
    Candidates homes;
    for (const Domain& home : tree_.homes()) Consider(home, fewest_, homes);
    std::ranges::sort(homes, IsTighter, &Candidate::domain);
    PackNarrowestFirst(homes);
    if (best_.members == 0) {
      if (const auto shortfall = ShortSet()) return *shortfall;
    }
    const bool is_proven = SearchInTurns(homes);
    if (best_.members > 0) return std::move(best_.shares);
    if (!is_proven) return Undecided{};
    return ShortfallOfJob(ledger_, bound_, tree_.homes(), steps_);
  }

 private:
  void Consider(const Domain& domain, std::int64_t members, Candidates& candidates) {
    Supply supply = domain.depth == 0 ? supply_ : SupplyOf(ledger_, domain.nodes(), steps_);
    const std::int64_t most = bound_.Most(supply, wanted_).value_or(0);
    if (most >= members) candidates.push_back({&domain, std::move(supply), most});
  }

  // The children that may hold the whole job, tightest first.
  Candidates Narrower(const Candidates& parents) {
    Candidates children;
    for (const Candidate& parent : parents) {
      if (parent.most < all_) continue;
      for (const Domain& child : parent.domain->children()) Consider(child, all_, children);
    }
    std::ranges::sort(children, IsTighter, &Candidate::domain);
    return children;
  }

  void PackNarrowestFirst(const Candidates& homes) {
    std::vector<Candidates> by_depth = {homes};
    // A job that has members grows around them, not in a domain of its own.
    if (std::ranges::none_of(problem_.nodes, &Problem::Node::has_members)) {
      while (!by_depth.back().empty()) by_depth.push_back(Narrower(by_depth.back()));
    }
    const std::size_t preferred = DepthOf(problem_.preferred_level);
    std::tuple<std::int64_t, std::size_t, std::int32_t> best_rank;
    for (; !by_depth.empty(); by_depth.pop_back()) {
      for (const auto& [domain, supply, most] : by_depth.back()) {
        if (most < best_.members) continue;
        Packing packing = Pack(ledger_, domain->nodes(), supply, most, steps_);
        if (packing.members == 0) continue;
        const std::tuple rank(packing.members, domain->closeness, -packing.spread[preferred]);
        if (rank <= best_rank) continue;
        best_rank = rank;
        best_ = std::move(packing);
        if (best_.members == all_ && domain->depth >= preferred) return;
      }
    }
  }

  std::optional<Shortfall> ShortSet() {
    for (const std::size_t set : ScarcestFirst(problem_, supply_)) {
      if (!IsCountedExactly(problem_.pod_sets[set])) continue;
      const auto shortfall = ShortfallOfSet(problem_, RoomTree(ledger_, set, nodes_, steps_));
      if (shortfall) return shortfall;
    }
    return std::nullopt;
  }

  // Looks for more members than the best has, and returns whether it is proven that none fit. The
  // homes take turns, so that a hard one cannot use up the steps that an easy one needs.
  bool SearchInTurns(const Candidates& homes) {
    struct Turn {
      const Candidate* home;
      std::optional<Search> search;
    };
    std::list<Turn> turns;
    for (const Candidate& home : homes) turns.push_back({&home});
    const Domain* found_in = nullptr;
    while (!turns.empty()) {
      auto& [home, search] = turns.front();
      const std::int64_t target = std::max(fewest_, best_.members + 1);
      if (home->most < target || (search && search->is_exhausted())) {
        turns.pop_front();
        continue;
      }
      if (steps_ <= 0) break;
      if (!search) {
        search.emplace(ledger_, bound_, home->domain->nodes(), steps_);
      } else if (auto shares = search->Advance(target, steps_)) {
        best_ = {.shares = *shares, .members = CountMembers(*shares)};
        found_in = home->domain;
      }
      turns.splice(turns.end(), turns, turns.begin());
    }
    if (found_in) best_.shares = Gather(ledger_, found_in->nodes(), best_.shares, steps_);
    return turns.empty();
  }

  Ledger& ledger_;
  const Problem& problem_;
  const Nodes& nodes_;
  std::int64_t& steps_;
  Bound bound_;
  Wanted wanted_;
  std::int64_t all_;
  std::int64_t fewest_;
  Supply supply_;  // Of all nodes.
  RoomTree tree_;  // Of the scarcest set, whose room says which domains are tight.
  Packing best_;
};

}  // namespace

Verdict PlaceMixed(Ledger& ledger, const Nodes& nodes, std::int64_t& steps) {
  return MixedPlanner(ledger, nodes, steps).Place();
}

}  // namespace muster::plan
