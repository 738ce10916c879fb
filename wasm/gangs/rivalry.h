#pragma once

#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "base/indexed_map.h"
#include "cache/cache.h"
#include "gangs/gang.h"
#include "groups/group_manager.h"

namespace muster {

// Keeps gangs from standing in each other's way where no plan rules that out. Of two such gangs,
// one of which has a member that does not fit, the later in the order yields, if it holds a node
// that the other can use.
class Rivalry {
 public:
  struct Defeat {
    GroupKey loser;
    GroupKey winner;
  };

  Rivalry(const Cache& cache, const GroupManager& groups, const IndexedMap<GroupKey, Gang>& gangs)
      : cache_(cache), groups_(groups), gangs_(gangs) {}

  // Call it after each change to a gang that may have rivals, and OnLetGo when it no longer may.
  void OnHolding(const GroupKey& key);
  void OnLetGo(const GroupKey& key);

  // Among the gangs that have changed. Each loser must let go before the next call.
  std::vector<Defeat> TakeDefeats();

 private:
  [[nodiscard]] bool GoesBefore(const GroupKey& one, const GroupKey& other) const;
  [[nodiscard]] bool IsInTheWayOf(const GroupKey& holder, const HashSet<Shape>& waiting) const;
  [[nodiscard]] HashSet<Shape> WaitingShapes(const GroupKey& key) const;

  const Cache& cache_;
  const GroupManager& groups_;
  const IndexedMap<GroupKey, Gang>& gangs_;
  std::set<GroupKey> holding_;
  std::set<GroupKey> stuck_;
  std::set<GroupKey> changed_;
};

}  // namespace muster
