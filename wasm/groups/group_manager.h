#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "base/containers.h"
#include "cache/cache.h"
#include "groups/group.h"

namespace muster {

// Derives the groups from pods and group objects. A group exists exactly while it has a member.
// Callers look a group up by key each time, so nobody can hold on to a deleted one.
class GroupManager {
 public:
  explicit GroupManager(const Cache& cache) : cache_(cache) {}

  // `before` is null for a new pod, and `after` for a deleted one.
  void OnPodChanged(const Pod* before, const Pod* after);
  void OnGroupObjectChanged(const GroupObject* before, const GroupObject* after);

  // From the cache, with no group counting as changed.
  void Rebuild();

  // Asks for the group to be looked at again.
  void MarkChanged(const GroupKey& key) { changed_.insert(key); }
  void MarkAllChanged();
  // A group whose totals or minimum have changed, or that is gone.
  std::optional<GroupKey> PopChanged();

  [[nodiscard]] const Group* FindGroup(const GroupKey& key) const { return Find(groups_, key); }
  [[nodiscard]] Minimum MinimumOf(const GroupKey& key, const Group& group) const;
  [[nodiscard]] const std::map<GroupKey, Group>& groups() const { return groups_; }
  // A group's members, by name.
  [[nodiscard]] std::vector<const Pod*> MembersOf(const Group& group) const;

 private:
  [[nodiscard]] Minimum MinimumFromObject(const GroupKey& key) const;
  void MarkGroupsNamed(const ObjectName& name);

  const Cache& cache_;
  std::map<GroupKey, Group> groups_;
  std::set<GroupKey> changed_;
};

}  // namespace muster
