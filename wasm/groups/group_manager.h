#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "base/check.h"
#include "base/containers.h"
#include "base/indexed_map.h"
#include "cache/cache.h"
#include "groups/group.h"

namespace muster {

struct GroupSettings {
  const std::vector<Symbol>& scheduler_names;  // Ours.
  // Whether a pod of ours that is in no group, and has had to wait, is a group by itself until it
  // has a node. Its key is empty(), but has its name.
  const bool& groups_lone_pods;
};

struct GroupChange {
  GroupKey key;
  bool is_reshaped = false;  // It may ask something else of the planner.
  bool has_turned = false;   // One incarnation has taken the place of another.
};

// Derives the groups from pods and group objects. A group exists exactly while it has a member.
// Callers look a group up by key each time, so nobody can hold on to a deleted one.
class GroupManager {
 public:
  GroupManager(const Cache& cache, GroupSettings settings) : cache_(cache), settings_(settings) {}

  // `before` is null for a new pod, and `after` for a deleted one.
  void OnPodChanged(const Pod* before, const Pod* after);
  void OnGroupObjectChanged(const GroupObject* before, const GroupObject* after);

  // From the cache, after a restore or a change to the settings. No group counts as changed.
  void Rebuild();

  // Asks for the group to be looked at again.
  void MarkChanged(const GroupKey& key) { changed_.try_emplace(key); }
  void MarkReshaped(const GroupKey& key) { changed_[key].is_reshaped = true; }
  void MarkAllChanged();
  // A group whose totals or minimum have changed, or that is gone.
  std::optional<GroupChange> PopChanged();

  // That of the group which the pod counts in. It has no name if there is none.
  [[nodiscard]] GroupKey KeyOf(const Pod& pod) const;
  [[nodiscard]] bool IsOurs(const Pod& pod) const {
    return std::ranges::count(settings_.scheduler_names, pod.scheduler_name) != 0;
  }
  [[nodiscard]] bool WaitsForUs(const Pod& pod) const;
  // What the pod states, or else another member of its group. 0 if none does.
  [[nodiscard]] Millis RunTimeOf(const Pod& pod) const;
  // The queue that the group's object names, if it has one.
  [[nodiscard]] Symbol QueueNamedFor(const GroupKey& key) const;
  [[nodiscard]] std::int64_t waiting_pods() const { return waiting_pods_; }

  [[nodiscard]] const Group* FindGroup(const GroupKey& key) const {
    return Find(key.empty() ? lone_pods_ : groups_, key);
  }
  [[nodiscard]] Minimum MinimumOf(const GroupKey& key, const Group& group) const;
  // Without the lone pods.
  [[nodiscard]] const std::map<GroupKey, Group>& groups() const { return groups_.ordered(); }
  // A group's members, by name.
  [[nodiscard]] std::vector<const Pod*> MembersOf(const Group& group) const;
  // Calls `visit(key, group)` for those that an object of this name may describe.
  void EachGroupNamed(const ObjectName& name, auto&& visit) const {
    for (auto group = groups().lower_bound({name.ns, name.name});
         group != groups_.end() && group->first.ns == name.ns && group->first.name == name.name;
         ++group) {
      visit(group->first, group->second);
    }
  }
  // In no order.
  void EachMember(const Group& group, auto&& visit) const {
    for (const Symbol& uid : group.members) visit(Checked(cache_.FindPod(uid)));
  }

 private:
  void Replace(const Symbol& uid, const Member* was, const Member* is);
  void Recount(const GroupKey& key, Group& group) const;
  void CountJobs(const GroupKey& key, Group& group) const;
  void CountHead(const Pod* pod, std::int32_t change);
  void OnJobChanged(const GroupObject* before, const GroupObject* after);
  [[nodiscard]] std::optional<Member> MemberOf(const Pod* pod) const;
  [[nodiscard]] Minimum StatedMinimum(const GroupKey& key, const Group& group) const;
  [[nodiscard]] std::vector<RoleMinimum> RolesOf(const GroupKey& key, const Group& group,
                                                 std::int32_t count) const;
  [[nodiscard]] std::int32_t AfterScaling(const GroupKey& key, const Group& group,
                                          std::int32_t count) const;
  [[nodiscard]] const GroupObject* ObjectOf(const GroupKey& key) const;
  [[nodiscard]] Minimum MinimumFromObject(const GroupKey& key) const;
  void MarkGroupsNamed(const ObjectName& name);

  const Cache& cache_;
  GroupSettings settings_;
  IndexedMap<GroupKey, Group> groups_;
  IndexedMap<GroupKey, Group> lone_pods_;
  std::map<GroupKey, std::map<Symbol, JobStatus>> jobs_;  // By group and name.
  Tally<ObjectName> heads_elsewhere_;  // Ray clusters whose head is not in the cluster's group.
  std::int64_t waiting_pods_ = 0;
  std::map<GroupKey, GroupChange> changed_;  // Each gets its key when it is popped.
};

}  // namespace muster
