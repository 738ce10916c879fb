#include "groups/group_manager.h"

#include <algorithm>
#include <utility>

#include "base/check.h"
#include "base/text.h"

namespace muster {
namespace {

using enum Minimum::Kind;

std::optional<Member> MemberOf(const Pod* pod) {
  if (pod == nullptr || pod->membership.key.empty()) return std::nullopt;
  return Member(*pod);
}

// Where a source keeps its minimum, if that is not on the pods.
std::optional<ApiResource> ObjectResource(GroupSource source) {
  switch (source) {
    case GroupSource::kWorkloadRef: return ApiResource::kWorkloads;
    case GroupSource::kSchedulingGroup: return ApiResource::kPodGroups;
    case GroupSource::kCoscheduling: return ApiResource::kCoschedulingPodGroups;
    case GroupSource::kVolcano: return ApiResource::kVolcanoPodGroups;
    default: return std::nullopt;
  }
}

std::string_view CountAnnotation(GroupSource source) {
  if (source == GroupSource::kKueue) return "kueue.x-k8s.io/pod-group-total-count";
  if (source == GroupSource::kKoordinator) return "gang.scheduling.koordinator.sh/min-available";
  return "muster.sched/min-count";
}

Minimum Agreed(const Tally<std::int32_t>& counts) {
  if (counts.size() == 1) return {.kind = kGang, .count = counts.begin()->first};
  return {.kind = kInvalid,
          .problem = Concat("members disagree on the minimum: ", counts.begin()->first, " and ",
                            counts.rbegin()->first)};
}

}  // namespace

void GroupManager::OnPodChanged(const Pod* before, const Pod* after) {
  const auto was = MemberOf(before);
  const auto is = MemberOf(after);
  if (was == is) return;
  if (was) groups_[was->membership.key].Remove(before->ref.uid, *was);
  if (is) {
    groups_[is->membership.key].Add(after->ref.uid, *is);
    MarkChanged(is->membership.key);
  }
  if (was && (!is || is->membership.key != was->membership.key)) {
    const GroupKey& left = was->membership.key;
    if (groups_[left].members.empty()) groups_.erase(left);
    MarkChanged(left);
  }
}

void GroupManager::OnGroupObjectChanged(const GroupObject* before, const GroupObject* after) {
  if (before != nullptr && after != nullptr && before->sizes == after->sizes) return;
  MarkGroupsNamed(Checked(before != nullptr ? before : after).name);
}

void GroupManager::Rebuild() {
  groups_.clear();
  for (const auto& [name, pod] : cache_.pods()) OnPodChanged(nullptr, pod);
  changed_.clear();
}

void GroupManager::MarkAllChanged() {
  for (const auto& [key, group] : groups_) MarkChanged(key);
}

std::optional<GroupKey> GroupManager::PopChanged() {
  if (changed_.empty()) return std::nullopt;
  return std::move(changed_.extract(changed_.begin()).value());
}

Minimum GroupManager::MinimumOf(const GroupKey& key, const Group& group) const {
  if (!group.bad_counts.empty()) {
    return {.kind = kInvalid,
            .problem = Concat("the minimum ", Quote(group.bad_counts.begin()->first),
                              " is not a positive number")};
  }
  if (key.source == GroupSource::kPod) {
    return {.kind = kInvalid,
            .problem = "muster.sched/min-count needs a group: add the label muster.sched/group"};
  }
  if (!group.overriding_counts.empty()) return Agreed(group.overriding_counts);
  if (group.staged > 0) return {};
  if (!group.other_counts.empty()) return Agreed(group.other_counts);
  return MinimumFromObject(key);
}

Minimum GroupManager::MinimumFromObject(const GroupKey& key) const {
  const auto unknown = [](const auto&... why) {
    return Minimum{.kind = kUnknown, .problem = Concat(why...)};
  };
  const auto resource = ObjectResource(key.source);
  if (!resource) return unknown("no member has the annotation ", CountAnnotation(key.source));

  const ObjectName name{key.ns, key.name};
  const GroupObject* object = Find(cache_.group_objects(*resource), name);
  if (object == nullptr && key.source == GroupSource::kCoscheduling) {
    object = Find(cache_.group_objects(ApiResource::kOldCoschedulingPodGroups), name);
  }
  if (object == nullptr) return unknown(NameOf(*resource), " ", Quote(key.name), " not found");

  const auto size = std::ranges::find(object->sizes, key.pod_group, &GroupObject::Size::pod_group);
  if (size == object->sizes.end()) {
    return unknown("the Workload ", Quote(key.name), " has no pod group ", Quote(key.pod_group));
  }
  if (size->minimum == 0) return {};
  return {.kind = kGang, .count = size->minimum, .timeout = object->timeout};
}

std::vector<const Pod*> GroupManager::MembersOf(const Group& group) const {
  std::vector<const Pod*> members;
  members.reserve(group.members.size());
  for (const Symbol& uid : group.members) members.push_back(&Checked(cache_.FindPod(uid)));
  std::ranges::sort(members, {},
                    [](const Pod* pod) -> const Symbol& { return pod->ref.name.name; });
  return members;
}

void GroupManager::MarkGroupsNamed(const ObjectName& name) {
  for (auto group = groups_.lower_bound({name.ns, name.name}); group != groups_.end(); ++group) {
    if (group->first.ns != name.ns || group->first.name != name.name) break;
    MarkChanged(group->first);
  }
}

}  // namespace muster
