#include "groups/group_manager.h"

#include <algorithm>
#include <utility>

#include "base/check.h"
#include "base/text.h"

namespace muster {
namespace {

using enum Minimum::Kind;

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

// Each level may be named by any of the members, or by the group's object. Returns the problem, if
// two differ.
std::string Combine(TopologyRequest& all, const TopologyRequest& one) {
  if (all.unsupported.empty()) all.unsupported = one.unsupported;
  for (const auto level : {&TopologyRequest::required, &TopologyRequest::preferred}) {
    if ((all.*level).empty()) all.*level = one.*level;
    if (!(one.*level).empty() && one.*level != all.*level) {
      return Concat("members disagree on the topology: ", Quote(all.*level), " and ",
                    Quote(one.*level));
    }
  }
  return {};
}

}  // namespace

void GroupManager::OnPodChanged(const Pod* before, const Pod* after) {
  const auto waits = [&](const Pod* pod) { return pod != nullptr && WaitsForUs(*pod) ? 1 : 0; };
  waiting_pods_ += waits(after) - waits(before);
  const auto was = MemberOf(before);
  const auto is = MemberOf(after);
  if (was == is) return;
  const auto groups_for = [&](const GroupKey& key) -> auto& {
    return key.empty() ? lone_pods_ : groups_;
  };
  if (was) {
    const GroupKey& key = was->membership.key;
    Group& group = Checked(Find(groups_for(key), key));
    group.Remove(before->ref.uid, *was);
    if (is && is->membership.key == key) {
      group.Add(after->ref.uid, *is);
      return is->IsPlannedLike(*was) ? MarkChanged(key) : MarkReshaped(key);
    }
    if (group.members.empty()) groups_for(key).erase(key);
    MarkReshaped(key);
  }
  if (is) {
    const GroupKey& key = is->membership.key;
    groups_for(key)[key].Add(after->ref.uid, *is);
    MarkReshaped(key);
  }
}

std::optional<Member> GroupManager::MemberOf(const Pod* pod) const {
  if (pod == nullptr) return std::nullopt;
  if (!pod->membership.key.empty()) return Member(*pod, {}, WaitsForUs(*pod));
  GroupKey key = KeyOf(*pod);
  if (key.name.empty()) return std::nullopt;
  return Member(*pod, std::move(key), true);
}

GroupKey GroupManager::KeyOf(const Pod& pod) const {
  if (!pod.membership.key.empty()) return pod.membership.key;
  if (!settings_.groups_lone_pods || !WaitsForUs(pod) || !WasTried(pod)) return {};
  return {.ns = pod.ref.name.ns, .name = pod.ref.name.name, .replica_key = pod.ref.uid};
}

bool GroupManager::WaitsForUs(const Pod& pod) const {
  return !pod.bound() && StageOf(pod) == Stage::kPending &&
         std::ranges::count(settings_.scheduler_names, pod.scheduler_name) != 0;
}

void GroupManager::OnGroupObjectChanged(const GroupObject* before, const GroupObject* after) {
  if (before != nullptr && after != nullptr && before->sizes == after->sizes &&
      before->topology == after->topology)
    return;
  MarkGroupsNamed(Checked(before != nullptr ? before : after).name);
}

void GroupManager::Rebuild() {
  groups_.clear();
  lone_pods_.clear();
  waiting_pods_ = 0;
  for (const auto& [name, pod] : cache_.pods()) OnPodChanged(nullptr, pod);
  changed_.clear();
}

void GroupManager::MarkAllChanged() {
  for (const auto& [key, group] : groups_) MarkChanged(key);
  for (const auto& [key, group] : lone_pods_) MarkChanged(key);
}

std::optional<GroupChange> GroupManager::PopChanged() {
  if (changed_.empty()) return std::nullopt;
  auto first = changed_.extract(changed_.begin());
  return GroupChange{std::move(first.key()), first.mapped()};
}

Minimum GroupManager::MinimumOf(const GroupKey& key, const Group& group) const {
  if (key.empty()) return {};
  Minimum minimum = StatedMinimum(key, group);
  if (const GroupObject* object = ObjectOf(key)) minimum.topology = object->topology;
  for (const auto& [topology, members] : group.topologies) {
    if (std::string problem = Combine(minimum.topology, topology); !problem.empty())
      return {.kind = kInvalid, .problem = std::move(problem)};
  }
  return minimum;
}

Minimum GroupManager::StatedMinimum(const GroupKey& key, const Group& group) const {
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

  const GroupObject* object = ObjectOf(key);
  if (object == nullptr) return unknown(NameOf(*resource), " ", Quote(key.name), " not found");

  const auto size = std::ranges::find(object->sizes, key.pod_group, &GroupObject::Size::pod_group);
  if (size == object->sizes.end()) {
    return unknown("the Workload ", Quote(key.name), " has no pod group ", Quote(key.pod_group));
  }
  if (size->minimum == 0) return {};
  return {.kind = kGang, .count = size->minimum, .timeout = object->timeout};
}

const GroupObject* GroupManager::ObjectOf(const GroupKey& key) const {
  const auto resource = ObjectResource(key.source);
  if (!resource) return nullptr;
  const ObjectName name{key.ns, key.name};
  const auto* object = cache_.FindObject<GroupObject>(*resource, name);
  if (object != nullptr || key.source != GroupSource::kCoscheduling) return object;
  return cache_.FindObject<GroupObject>(ApiResource::kOldCoschedulingPodGroups, name);
}

std::vector<const Pod*> GroupManager::MembersOf(const Group& group) const {
  std::vector<const Pod*> members;
  members.reserve(group.members.size());
  EachMember(group, [&](const Pod& pod) { members.push_back(&pod); });
  std::ranges::sort(members, {},
                    [](const Pod* pod) -> const Symbol& { return pod->ref.name.name; });
  return members;
}

void GroupManager::MarkGroupsNamed(const ObjectName& name) {
  for (auto group = groups_.lower_bound({name.ns, name.name}); group != groups_.end(); ++group) {
    if (group->first.ns != name.ns || group->first.name != name.name) break;
    MarkReshaped(group->first);
  }
}

}  // namespace muster
