#include "preempt/trial.h"

#include <algorithm>
#include <limits>
#include <ranges>

#include "plan/shortest_prefix.h"

namespace muster {

std::optional<Trial::Outcome> Trial::Run(const Order& order, std::int64_t& steps) && {
  const auto taken = ShortestPrefix(
      order.size(), [&](std::size_t i, std::int32_t times) { Evict(*order[i], times); },
      [&] { return Fits(steps); });
  if (!taken) return std::nullopt;

  Order dearest_first(order.begin(), order.begin() + static_cast<std::ptrdiff_t>(*taken));
  std::ranges::sort(dearest_first, std::greater());  // The candidates lie in order of cost.
  Outcome outcome{.tier = std::numeric_limits<std::int64_t>::min()};
  for (const Candidate* candidate : dearest_first) {
    Evict(*candidate, -1);
    if (StillHoldsBeside(*candidate) || (steps > 0 && Fits(steps))) continue;
    Evict(*candidate, +1);
    outcome.victims.push_back(candidate);
    outcome.tier = std::max(outcome.tier, candidate->tier);
    outcome.cost += candidate->cost;
  }
  outcome.room = std::move(room_);
  return outcome;
}

void Trial::Evict(const Candidate& candidate, std::int32_t times) {
  for (const Pod* pod : candidate.pods) {
    std::int32_t& count = evicted_[pod->ref.uid];
    const bool was_evicted = count > 0;
    count += times;
    if (was_evicted == (count > 0)) continue;
    if (const std::size_t* node = Find(indexes_, pod->node))
      survey_.Free(*node, pod->demand(), times);
    if (candidate.queue == quota_.queue) quota_.used.Count(pod->demand(), -times);
  }
}

bool Trial::HasQuota() const { return !FirstAbove(quota_.cap, quota_.used, quota_.request); }

bool Trial::Fits(std::int64_t& steps) {
  const auto placement = HasQuota() ? survey_.Place(steps) : std::nullopt;
  if (placement) room_ = survey_.FootprintOf(*placement);
  return placement.has_value();
}

bool Trial::StillHoldsBeside(const Candidate& candidate) const {
  return HasQuota() && std::ranges::all_of(candidate.pods, [&](const Pod* pod) {
           const Usage* needed = Find(room_, pod->node);
           return needed == nullptr ||
                  survey_.HasRoomFor(Checked(Find(indexes_, pod->node)), *needed);
         });
}

}  // namespace muster
