#include "engine/cluster.h"

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace muster {
namespace {

bool SameCondition(const Condition* one, const Condition* other) {
  return one == nullptr || other == nullptr ? one == other : *one == *other;
}

bool TakesRoom(const Pod* pod) { return pod != nullptr && pod->bound() && !pod->finished(); }

}  // namespace

Status Cluster::SetPod(Pod pod, bool listed) {
  pod.last_listing = sources[ApiResource::kPods].listing;
  if (Pod* stored = pods.ByUid(pod.ref.uid)) {
    if (stored->ref.name != pod.ref.name) {
      return Refuse(ErrorCode::kInvalidField, Concat("is the UID of ", stored->ref.name.ToString()),
                    "metadata.uid");
    }
    if (!pod.bound()) pod.assumed_node = stored->assumed_node;
    if (SameCondition(pod.Scheduled(), stored->Scheduled())) pod.answer = stored->answer;
    std::swap(*stored, pod);
    Announce(&pod, stored, listed);
    return {};
  }
  if (const Pod* namesake = pods.ByName(pod.ref.name)) {
    DeletePod(*namesake);
  } else if (pods.size() >= config.limits.pods) {
    return OverLimit("pods", config.limits.pods);
  }
  Announce(nullptr, &pods.Insert(std::move(pod)), listed);
  return {};
}

void Cluster::DeletePod(const Pod& gone) {
  const Pod* stored = pods.ByName(gone.ref.name);
  if (stored != nullptr && (gone.ref.uid.empty() || gone.ref.uid == stored->ref.uid)) {
    Announce(pods.Extract(*stored).get(), nullptr, false);
    return;
  }
  // A pod that was never seen can still be expected, have calls, or be reserved.
  router.OnPodChanged(&gone, nullptr);
  if (pods.ByUid(gone.ref.uid) != nullptr) return;
  calls.OnPodDeleted(gone.ref.uid, now);
  changed_pods.push_back({gone.ref.uid, true});
}

void Cluster::Announce(const Pod* before, const Pod* after, bool listed) {
  groups.OnPodChanged(before, after);
  load.OnPodChanged(before, after, listed, now);
  router.OnPodChanged(before, after);
  if (TakesRoom(before) && !TakesRoom(after)) gangs.OnRoom(Gangs::Room::kPodLeft);
  if (after != nullptr) {
    calls.OnPodChanged(after->ref.uid, now);
    changed_pods.push_back({after->ref.uid, false});
  } else if (before != nullptr) {
    calls.OnPodDeleted(before->ref.uid, now);
    changed_pods.push_back({before->ref.uid, true});
  }
}

Status Cluster::SetNode(Node node) {
  const Node* stored = load.FindNode(node.name);
  if (stored == nullptr && load.node_count() >= config.limits.nodes)
    return OverLimit("nodes", config.limits.nodes);
  if (stored == nullptr || node.OffersMoreThan(*stored)) gangs.OnRoom(Gangs::Room::kNodeAdded);
  if (node.cordoned && (stored == nullptr || !stored->cordoned)) lost_nodes.push_back(node.name);
  node.last_listing = sources[ApiResource::kNodes].listing;
  const Symbol name = node.name;
  load.SetNode(std::move(node), now);
  publisher.OnNodeChanged(name);
  return {};
}

void Cluster::DeleteNode(const Symbol& name) {
  lost_nodes.push_back(name);
  load.RemoveNode(name, now);
  publisher.OnNodeChanged(name);
}

Status Cluster::SetGroupObject(GroupObject object) {
  const bool is_new = !groups.objects(object.resource).contains(object.name);
  if (is_new && groups.object_count() >= config.limits.group_objects) {
    return OverLimit("groupObjects", config.limits.group_objects);
  }
  object.last_listing = sources[object.resource].listing;
  if (object.resource == ApiResource::kKueueWorkloads)
    router.OnWorkloadChanged(object, /*deleted=*/false);
  groups.SetObject(std::move(object));
  return {};
}

void Cluster::DeleteGroupObject(const GroupObject& gone) {
  if (gone.resource == ApiResource::kKueueWorkloads) {
    const GroupObject* stored = Find(groups.objects(gone.resource), gone.name);
    router.OnWorkloadChanged(stored != nullptr ? *stored : gone, /*deleted=*/true);
  }
  groups.RemoveObject(gone.resource, ObjectName(gone.name));  // `gone` may be the stored object.
}

void Cluster::SetLease(Lease lease) {
  lease.last_listing = sources[ApiResource::kLeases].listing;
  leadership.Observe(std::move(lease), now);
}

void Cluster::EditNotes(Pod& pod, auto&& edit) {
  if (pod.bound()) return;
  const Pod before = pod;
  edit(pod);
  groups.OnPodChanged(&before, &pod);
  load.OnPodChanged(&before, &pod, false, now);
}

void Cluster::Assume(Pod& pod, const Symbol& node) {
  if (pod.assumed_node != node) EditNotes(pod, [&](Pod& notes) { notes.assumed_node = node; });
}

void Cluster::NoteAnswer(Pod& pod, Answer answer) {
  if (pod.answer != answer && !pod.membership.key.empty())
    EditNotes(pod, [&](Pod& notes) { notes.answer = answer; });
}

Result<Pod*> Cluster::Resolve(const PodArgument& argument) {
  Pod* pod = pods.ByUid(argument.ref.uid);
  if (pod != nullptr && pod->ref.name != argument.ref.name) {
    return Refuse(ErrorCode::kInvalidField, Concat("has the UID of ", pod->ref.name.ToString()),
                  "pod");
  }
  if (pod != nullptr || !argument.whole ||
      std::ranges::count(config.sources, ApiResource::kPods) != 0)
    return pod;
  if (auto added = SetPod(*argument.whole); !added) return std::unexpected(added.error());
  return pods.ByUid(argument.ref.uid);
}

bool Cluster::Synced() const {
  return std::ranges::all_of(config.sources,
                             [&](ApiResource resource) { return sources[resource].listed; });
}

}  // namespace muster
