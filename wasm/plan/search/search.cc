#include "plan/search/search.h"

#include <algorithm>
#include <numeric>

namespace muster::plan {
namespace {

// Remembering a state takes longer than looking at a node, and this bounds the memory.
constexpr std::int64_t kStepsToRemember = 8;

}  // namespace

Search::Search(const Ledger& ledger, const Bound& bound, Nodes nodes, std::int64_t& steps)
    : ledger_(ledger), problem_(ledger.problem()), bound_(bound), nodes_(std::move(nodes)) {
  OrderNodes();
  tails_ = SuppliesOfTails(ledger, nodes_, steps);
  OrderSets();
  explored_.resize(nodes_.size());
  if (!nodes_.empty()) path_.push_back({.before = {.wanted = AllWanted(problem_)}});
}

// Nodes that share a seat come together, so that few seats are part of any state. The anti-affinity
// with the fewest domains has the first word.
void Search::OrderNodes() {
  std::erase_if(nodes_, [&](std::size_t node) {
    for (std::size_t set = 0; set < problem_.pod_sets.size(); ++set) {
      if (ledger_.RoomOn(set, node) > 0) return false;
    }
    return true;
  });
  std::vector<std::size_t> rules(problem_.anti_affinities.size());
  std::iota(rules.begin(), rules.end(), std::size_t{0});
  std::ranges::sort(
      rules, {}, [&](std::size_t rule) { return std::pair(ledger_.seats().CountOf(rule), rule); });
  std::ranges::sort(nodes_, [&](std::size_t a, std::size_t b) {
    for (const std::size_t rule : rules) {
      const Problem::Domains& domains = problem_.anti_affinities[rule];
      if (domains[a] != domains[b]) return domains[a] < domains[b];
    }
    return a < b;
  });
  for (std::size_t position = 0; position < nodes_.size(); ++position) {
    for (const std::size_t rule : rules) {
      const auto seat = ledger_.seats().Of(rule, nodes_[position]);
      if (seat) last_position_of_seat_[*seat] = position;
    }
  }
}

void Search::OrderSets() {
  sets_.resize(problem_.pod_sets.size());
  std::iota(sets_.begin(), sets_.end(), std::size_t{0});
  std::ranges::sort(sets_, {},
                    [&](std::size_t set) { return std::pair(tails_.front().room[set], set); });
  const auto most =
      std::ranges::max_element(sets_.rbegin(), sets_.rend(), {},
                               [&](std::size_t set) { return problem_.pod_sets[set].count; });
  std::rotate(sets_.rbegin(), most, most + 1);
}

std::optional<Shares> Search::Advance(std::int64_t target, std::int64_t& steps) {
  const std::size_t position = path_.size() - 1;
  Visit& visit = path_.back();
  steps -= std::ssize(sets_) + std::ssize(visit.before.seats);
  if (!NextFill(visit, nodes_[position])) {
    path_.pop_back();
    return std::nullopt;
  }
  if (WastesRoom(visit, nodes_[position])) return std::nullopt;
  State state = After(visit, position);
  const auto more = bound_.Most(tails_[position + 1], state.wanted);
  if (!more || state.placed + *more < target) return std::nullopt;
  if (*more == 0) {
    steps -= std::ssize(path_);
    return SharesOnPath();
  }
  if (IsNew(state, position + 1, steps)) path_.push_back({.before = std::move(state)});
  return std::nullopt;
}

// Counts down like an odometer: one set gives up a member, and those after it take all they can.
bool Search::NextFill(Visit& visit, std::size_t node) {
  std::size_t kept = 0;
  if (visit.fill.empty()) {
    visit.fill.resize(sets_.size());
  } else {
    const auto yielding = LastToGiveWay(visit, node);
    if (!yielding) return false;
    --visit.fill[*yielding];
    kept = *yielding + 1;
  }
  const auto on_node = problem_.FreeOn(node);
  free_.assign(on_node.begin(), on_node.end());
  seats_ = visit.before.seats;
  for (std::size_t i = 0; i < sets_.size(); ++i) {
    if (i >= kept) visit.fill[i] = RoomLeft(visit, sets_[i], node);
    if (visit.fill[i] == 0) continue;
    const Problem::PodSet& pods = problem_.pod_sets[sets_[i]];
    for (std::size_t d = 0; d < free_.size(); ++d) free_[d] -= visit.fill[i] * pods.request[d];
    for (const std::size_t rule : pods.anti_affinities) {
      if (const auto seat = ledger_.seats().Of(rule, node)) seats_.push_back(*seat);
    }
  }
  return true;
}

// The last place in the fill where a member fewer can help: the member takes a seat, or something
// that the sets after it could run out of.
std::optional<std::size_t> Search::LastToGiveWay(const Visit& visit, std::size_t node) const {
  const auto on_node = problem_.FreeOn(node);
  Amounts spare(on_node.begin(), on_node.end());
  const auto use = [&](std::size_t set, std::int32_t members) {
    const Amounts& request = problem_.pod_sets[set].request;
    for (std::size_t d = 0; d < spare.size(); ++d) {
      if (spare[d] >= 0) spare[d] -= members * request[d];
    }
  };
  for (std::size_t i = 0; i < sets_.size(); ++i) use(sets_[i], visit.fill[i]);
  for (std::size_t i = sets_.size(); i-- > 0;) {
    const std::size_t set = sets_[i];
    bool helps = ledger_.seats().AreNeeded(set, node);
    for (std::size_t d = 0; d < spare.size(); ++d) {
      if (spare[d] < 0 && problem_.pod_sets[set].request[d] > 0) helps = true;
    }
    if (helps && visit.fill[i] > 0) return i;
    use(set, std::min(visit.before.wanted[set].most, ledger_.RoomOn(set, node)) - visit.fill[i]);
  }
  return std::nullopt;
}

std::int32_t Search::RoomLeft(const Visit& visit, std::size_t set, std::size_t node) const {
  const Problem::PodSet& pods = problem_.pod_sets[set];
  if (pods.preference[node] == Problem::PodSet::kBarred) return 0;
  std::int32_t limit = visit.before.wanted[set].most;
  for (const std::size_t rule : pods.anti_affinities) {
    const auto seat = ledger_.seats().Of(rule, node);
    if (seat) limit = std::min(limit, std::ranges::count(seats_, *seat) > 0 ? 0 : 1);
  }
  return TimesThatFit(pods.request, free_, limit);
}

// A member that fits here and takes no seat is never better off on a later node.
bool Search::WastesRoom(const Visit& visit, std::size_t node) const {
  for (std::size_t i = 0; i < sets_.size(); ++i) {
    const std::size_t set = sets_[i];
    if (visit.fill[i] < visit.before.wanted[set].most && !ledger_.seats().AreNeeded(set, node) &&
        RoomLeft(visit, set, node) > 0) {
      return true;
    }
  }
  return false;
}

Search::State Search::After(const Visit& visit, std::size_t position) const {
  State state{.wanted = visit.before.wanted, .placed = visit.before.placed};
  for (std::size_t i = 0; i < sets_.size(); ++i) {
    Range& range = state.wanted[sets_[i]];
    range = {std::max(range.least - visit.fill[i], 0), range.most - visit.fill[i]};
    state.placed += visit.fill[i];
  }
  for (const std::size_t seat : seats_) {
    if (last_position_of_seat_.find(seat)->second > position) state.seats.push_back(seat);
  }
  std::ranges::sort(state.seats);
  return state;
}

bool Search::IsNew(const State& state, std::size_t position, std::int64_t& steps) {
  std::vector<std::size_t> rest = state.seats;
  for (std::size_t i = 0; i + 1 < sets_.size(); ++i) {
    rest.push_back(static_cast<std::size_t>(state.wanted[sets_[i]].most));
  }
  const std::int32_t left = state.wanted[sets_.back()].most;
  const auto [entry, is_first] = explored_[position].try_emplace(std::move(rest), left);
  if (is_first) steps -= kStepsToRemember;
  if (!is_first && entry->second <= left) return false;
  entry->second = left;
  return true;
}

Shares Search::SharesOnPath() const {
  Shares shares;
  for (std::size_t position = 0; position < path_.size(); ++position) {
    for (std::size_t i = 0; i < sets_.size(); ++i) {
      const std::int32_t members = path_[position].fill[i];
      if (members > 0) shares.push_back({sets_[i], nodes_[position], members});
    }
  }
  return shares;
}

}  // namespace muster::plan
