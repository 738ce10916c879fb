#include "gangs/rivalry.h"

#include <algorithm>
#include <tuple>

#include "base/check.h"
#include "cache/fit.h"

namespace muster {

void Rivalry::OnHolding(const GroupKey& key) {
  holding_.insert(key);
  changed_.insert(key);
  if (Checked(groups_.FindGroup(key)).unfit > 0) stuck_.insert(key);
  else stuck_.erase(key);
}

void Rivalry::OnLetGo(const GroupKey& key) {
  holding_.erase(key);
  stuck_.erase(key);
  changed_.erase(key);
}

std::vector<Rivalry::Defeat> Rivalry::TakeDefeats() {
  const auto in_order = [this](const std::set<GroupKey>& keys) {
    std::vector sorted(keys.begin(), keys.end());
    std::ranges::sort(sorted, [this](auto& one, auto& other) { return GoesBefore(one, other); });
    return sorted;
  };
  const std::set<GroupKey> changed = std::exchange(changed_, {});
  if (stuck_.empty() || holding_.size() < 2) return {};

  std::map<GroupKey, GroupKey> winners;  // By loser.
  for (const GroupKey& key : in_order(changed)) {
    const HashSet<Shape> waiting = WaitingShapes(key);
    for (const GroupKey& rival : in_order(stuck_.contains(key) ? holding_ : stuck_)) {
      if (winners.contains(key)) break;
      if (rival == key || winners.contains(rival)) continue;
      if (GoesBefore(key, rival)) {
        if (IsInTheWayOf(rival, waiting)) winners[rival] = key;
      } else if (IsInTheWayOf(key, WaitingShapes(rival))) {
        winners[key] = rival;
      }
    }
  }
  std::vector<Defeat> defeats;
  defeats.reserve(winners.size());
  for (const auto& [loser, winner] : winners) defeats.push_back({loser, winner});
  return defeats;
}

// A gang that misses its deadline goes to the back, so that those which never fit starve nobody.
bool Rivalry::GoesBefore(const GroupKey& one, const GroupKey& other) const {
  const auto rank = [this](const GroupKey& key) {
    const Gang& gang = Checked(Find(gangs_, key));
    return std::tie(gang.last_expiry, gang.turn);
  };
  return rank(one) < rank(other);
}

bool Rivalry::IsInTheWayOf(const GroupKey& holder, const HashSet<Shape>& waiting) const {
  return std::ranges::any_of(Checked(Find(gangs_, holder)).held, [&](const Symbol& uid) {
    const Node* node = cache_.FindNode(Checked(cache_.FindPod(uid)).assumed_node);
    const auto can_use = [&](const Shape& shape) { return CouldEverUse(shape, *node); };
    return node == nullptr || std::ranges::any_of(waiting, can_use);
  });
}

HashSet<Shape> Rivalry::WaitingShapes(const GroupKey& key) const {
  HashSet<Shape> shapes;
  groups_.EachMember(Checked(groups_.FindGroup(key)), [&](const Pod& pod) {
    if (StageOf(pod) == Stage::kPending) shapes.insert(pod.shape);
  });
  return shapes;
}

}  // namespace muster
