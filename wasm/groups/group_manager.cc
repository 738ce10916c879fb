#include "groups/group_manager.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/check.h"
#include "base/text.h"
#include "objects/group_clues.h"

namespace muster {
namespace {

using enum Minimum::Kind;

// Where a source keeps its minimum, if that is not on the pods.
std::optional<ApiResource> ObjectResource(GroupSource source) {
  switch (source) {
    case GroupSource::kWorkloadRef: return ApiResource::kWorkloads;
    case GroupSource::kSchedulingGroup: return ApiResource::kPodGroups;
    case GroupSource::kCoscheduling:
    case GroupSource::kKoordinator: return ApiResource::kCoschedulingPodGroups;
    case GroupSource::kVolcano: return ApiResource::kVolcanoPodGroups;
    case GroupSource::kKai: return ApiResource::kKaiPodGroups;
    default: return std::nullopt;
  }
}

std::string_view CountAnnotation(GroupSource source) {
  if (source == GroupSource::kKueue) return "kueue.x-k8s.io/pod-group-total-count";
  if (source == GroupSource::kKoordinator) return "gang.scheduling.koordinator.sh/min-available";
  return source == GroupSource::kYuniKorn ? kTaskGroups : "muster.sched/min-count";
}

// Bound members may be from before a resize, so those that wait decide. If none does, the gang is
// as large as it has come to be.
Minimum Agreed(const StatedCounts& stated, std::int32_t running) {
  const Tally<std::int32_t>& counts = stated.by_unbound;
  if (counts.empty()) {
    const auto unmet = stated.by_bound.upper_bound(running);
    return {.kind = kGang,
            .count = (unmet == stated.by_bound.begin() ? unmet : std::prev(unmet))->first};
  }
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
  CountHead(before, -1);
  CountHead(after, +1);
  const auto was = MemberOf(before);
  const auto is = MemberOf(after);
  if (was == is) return;
  if (was && is && was->membership.key == is->membership.key)
    return Replace(after->ref.uid, &*was, &*is);
  if (was) Replace(before->ref.uid, &*was, nullptr);
  if (is) Replace(after->ref.uid, nullptr, &*is);
}

// Within one group.
void GroupManager::Replace(const Symbol& uid, const Member* was, const Member* is) {
  const GroupKey& key = Checked(is != nullptr ? is : was).membership.key;
  auto& groups = key.empty() ? lone_pods_ : groups_;
  const auto [entry, is_new] = groups.try_emplace(key);
  Group& group = entry->second;
  if (is_new) CountJobs(key, group);
  if (was != nullptr) group.Count(*was, -1);
  else group.members.insert(uid);
  if (is == nullptr) group.members.erase(uid);

  const auto in_lineage = [](const Member* member) {
    return member != nullptr ? member->InLineage() : std::nullopt;
  };
  const bool has_turned = group.lineages.Replace(in_lineage(was), in_lineage(is));
  if (has_turned) Recount(key, group);
  else if (is != nullptr) group.Count(*is, +1);

  if (!has_turned && was != nullptr && is != nullptr && is->IsPlannedLike(*was)) MarkChanged(key);
  else MarkReshaped(key);
  if (has_turned) changed_[key].has_turned = true;
  if (group.members.empty()) groups.erase(entry);
}

void GroupManager::Recount(const GroupKey& key, Group& group) const {
  group = {.members = std::move(group.members), .lineages = std::move(group.lineages)};
  CountJobs(key, group);
  EachMember(group, [&](const Pod& pod) { group.Count(Member(pod, key, WaitsForUs(pod)), +1); });
}

void GroupManager::CountJobs(const GroupKey& key, Group& group) const {
  if (const auto* jobs = Find(jobs_, key)) {
    for (const auto& [name, job] : *jobs) group.Count(job, +1);
  }
}

void GroupManager::CountHead(const Pod* pod, std::int32_t change) {
  if (pod == nullptr || pod->membership.role == Interned<Role>()) return;
  const ObjectName cluster{pod->ref.name.ns, pod->membership.role->ray_cluster};
  if (cluster.name.empty() || pod->membership.key.source == GroupSource::kRayCluster) return;
  AddToTally(heads_elsewhere_, cluster, change);
  MarkGroupsNamed(cluster);
}

// `before` may be a Job that was never stored.
void GroupManager::OnJobChanged(const GroupObject* before, const GroupObject* after) {
  if (before != nullptr && after != nullptr && before->job == after->job) return;
  const auto count = [&](const JobStatus& job, std::int32_t change) {
    if (Group* group = Find(groups_, job.membership.key)) {
      group->Count(job, change);
      MarkReshaped(job.membership.key);
    }
  };
  if (auto* jobs = before != nullptr ? Find(jobs_, before->job.membership.key) : nullptr) {
    if (const auto known = jobs->extract(before->name.name)) count(known.mapped(), -1);
    if (jobs->empty()) jobs_.erase(before->job.membership.key);
  }
  if (after != nullptr) count(jobs_[after->job.membership.key][after->name.name] = after->job, +1);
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
  return LoneKeyOf(pod);
}

bool GroupManager::WaitsForUs(const Pod& pod) const {
  return !pod.bound() && StageOf(pod) == Stage::kPending && IsOurs(pod);
}

Millis GroupManager::RunTimeOf(const Pod& pod) const {
  if (pod.terms->run_time > 0 || pod.membership.key.empty()) return pod.terms->run_time;
  const Group* group = FindGroup(pod.membership.key);
  return group != nullptr ? group->RunTime() : 0;
}

Symbol GroupManager::QueueNamedFor(const GroupKey& key) const {
  const GroupObject* object = ObjectOf(key);
  return object != nullptr ? object->queue : Symbol();
}

void GroupManager::OnGroupObjectChanged(const GroupObject* before, const GroupObject* after) {
  const GroupObject& object = Checked(before != nullptr ? before : after);
  if (object.resource == ApiResource::kJobs) return OnJobChanged(before, after);
  if (before != nullptr && after != nullptr && before->sizes == after->sizes &&
      before->roles == after->roles && before->topology == after->topology &&
      before->queue == after->queue)
    return;
  MarkGroupsNamed(object.name);
}

void GroupManager::Rebuild() {
  groups_.clear();
  lone_pods_.clear();
  jobs_.clear();
  heads_elsewhere_.clear();
  waiting_pods_ = 0;
  for (const auto& [name, job] : cache_.objects(ApiResource::kJobs))
    OnJobChanged(nullptr, std::get_if<GroupObject>(&job));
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
  first.mapped().key = std::move(first.key());
  return std::move(first.mapped());
}

Minimum GroupManager::MinimumOf(const GroupKey& key, const Group& group) const {
  if (key.empty()) return {};
  Minimum minimum = StatedMinimum(key, group);
  const GroupObject* object = ObjectOf(key);
  if (minimum.kind == kGang) {
    minimum.count = AfterScaling(key, group, minimum.count);
    const bool may_have_roles = object != nullptr || !group.roles.empty() ||
                                !group.role_minimums.empty() ||
                                key.source == GroupSource::kRayCluster;
    if (may_have_roles) minimum.roles = RolesOf(key, group, minimum.count);
  }
  if (object != nullptr) minimum.topology = object->topology;
  for (const auto& [topology, members] : group.topologies) {
    if (std::string problem = Combine(minimum.topology, topology); !problem.empty())
      return {.kind = kInvalid, .problem = std::move(problem)};
  }
  return minimum;
}

Minimum GroupManager::StatedMinimum(const GroupKey& key, const Group& group) const {
  if (!group.bad_counts.empty()) {
    if (group.bad_counts.begin()->first == kTaskGroups) {
      return {.kind = kInvalid,
              .problem = Concat(
                  kTaskGroups,
                  " is not a JSON list of groups, each with a name and a positive minMember")};
    }
    return {.kind = kInvalid,
            .problem = Concat("the minimum ", Quote(group.bad_counts.begin()->first),
                              " is not a positive number")};
  }
  if (key.source == GroupSource::kPod) {
    return {.kind = kInvalid,
            .problem = "muster.sched/min-count needs a group: add the label muster.sched/group"};
  }
  if (!group.overriding_counts.empty()) return Agreed(group.overriding_counts, group.Running());
  if (group.staged > 0) return {};
  if (!group.other_counts.empty()) return Agreed(group.other_counts, group.Running());
  return MinimumFromObject(key);
}

// A Job's template cannot change, so the count stays when a running Job is scaled below it.
std::int32_t GroupManager::AfterScaling(const GroupKey& key, const Group& group,
                                        std::int32_t count) const {
  if (key.source != GroupSource::kOwner || group.showing_completion == 0) return count;
  const auto* jobs = Find(jobs_, key);
  const std::int32_t parallelism = jobs != nullptr ? jobs->begin()->second.parallelism : 0;
  return parallelism > 0 ? std::min(count, parallelism) : count;
}

std::vector<RoleMinimum> GroupManager::RolesOf(const GroupKey& key, const Group& group,
                                               std::int32_t count) const {
  std::map<Symbol, std::int32_t> needed;
  const auto need = [&](const Symbol& role, std::int32_t members) {
    if (members > 0) needed[role] = std::max(needed[role], members);
  };
  // As in Volcano, they do not hold if they come to more than the minimum.
  if (const GroupObject* object = ObjectOf(key);
      object != nullptr && SumOf(object->roles) <= count) {
    for (const auto& [role, members] : object->roles) need(role, members);
  }
  for (const auto& [stated, pods] : group.role_minimums) need(stated.role, stated.count);
  // One that has succeeded does not stand in for the next.
  for (const auto& [role, pods] : group.leading_roles)
    need(role, static_cast<std::int32_t>(group.OfRole(role).done) + 1);
  // Any other lead may be created late, or not at all, and so is needed only once it exists.
  if (key.source == GroupSource::kRayCluster && group.made_by[Maker::kRayWorker] > 0 &&
      !heads_elsewhere_.contains({key.ns, key.name}))
    need(Symbol(kRayHead), 1);

  std::vector<RoleMinimum> roles;
  roles.reserve(needed.size());
  for (const auto& [role, members] : needed) roles.push_back({role, members});
  return roles;
}

Minimum GroupManager::MinimumFromObject(const GroupKey& key) const {
  const auto unknown = [](const auto&... why) {
    return Minimum{.kind = kUnknown, .problem = Concat(why...)};
  };
  const auto resource = ObjectResource(key.source);
  const GroupObject* object = ObjectOf(key);
  if (!resource || (object == nullptr && key.source == GroupSource::kKoordinator))
    return unknown("no member has the annotation ", CountAnnotation(key.source));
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
  if (object != nullptr || resource != ApiResource::kCoschedulingPodGroups) return object;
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
  EachGroupNamed(name, [&](const GroupKey& key, const Group& /*group*/) { MarkReshaped(key); });
}

}  // namespace muster
