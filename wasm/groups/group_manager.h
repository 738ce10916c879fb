#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>

#include "base/containers.h"
#include "groups/group.h"
#include "objects/group_object.h"

namespace muster {

// Derives the groups from pods and group objects. A group exists exactly while it has a member.
// Callers look a group up by key each time, so nobody can hold on to a deleted one.
class GroupManager {
 public:
  using Objects = HashMap<ObjectName, GroupObject>;

  // `before` is null for a new pod, and `after` for a deleted one.
  void OnPodChanged(const Pod* before, const Pod* after);
  void SetObject(GroupObject object);
  void RemoveObject(ApiResource resource, const ObjectName& name);

  // Asks for the group to be looked at again.
  void MarkChanged(const GroupKey& key) { changed_.insert(key); }
  void MarkAllChanged();
  // A group whose totals or minimum have changed, or that is gone.
  std::optional<GroupKey> PopChanged();

  [[nodiscard]] const Group* FindGroup(const GroupKey& key) const { return Find(groups_, key); }
  [[nodiscard]] Minimum MinimumOf(const GroupKey& key, const Group& group) const;
  [[nodiscard]] const std::map<GroupKey, Group>& groups() const { return groups_; }
  [[nodiscard]] const Objects& objects(ApiResource resource) const { return objects_[resource]; }
  [[nodiscard]] std::int64_t object_count() const;

 private:
  friend struct StateFormat;

  [[nodiscard]] Minimum MinimumFromObject(const GroupKey& key) const;
  void MarkGroupsNamed(const ObjectName& name);

  std::map<GroupKey, Group> groups_;
  EnumArray<ApiResource, Objects> objects_;
  std::set<GroupKey> changed_;
};

}  // namespace muster
