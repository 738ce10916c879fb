#include "cache/cache.h"

#include <utility>

#include "base/check.h"
#include "base/text.h"

namespace muster {
namespace {

bool SameCondition(const Condition* one, const Condition* other) {
  return one == nullptr || other == nullptr ? one == other : *one == *other;
}

bool TakeSamePods(const Node& one, const Node& other) {
  return one.labels == other.labels && one.taints == other.taints &&
         one.cordoned == other.cordoned && one.allocatable == other.allocatable;
}

void CarryNotesOver(const Pod& from, Pod& to) {
  if (SameCondition(to.Scheduled(), from.Scheduled())) to.answer = from.answer;
  to.is_chosen = from.is_chosen;
  if (to.bound()) return;
  to.assumed_node = from.assumed_node;
  to.promised_node = from.promised_node;
}

}  // namespace

Status Cache::SetPod(Pod&& pod, Cause cause) {
  if (const auto* known = Find(pods_by_uid_, pod.ref.uid)) {
    Pod& stored = **known;
    if (stored.ref.name != pod.ref.name) {
      return Refuse(ErrorCode::kInvalidField, Concat("is the UID of ", stored.ref.name.ToString()),
                    "metadata.uid");
    }
    CarryNotesOver(stored, pod);
    std::swap(stored, pod);
    Recount(&pod, &stored);
    if (pod.volume_claims != stored.volume_claims) IndexVolumeClaims(&pod, &stored);
    observer_.OnPodChanged(&pod, &stored, cause);
    return {};
  }
  DeletePod(pod.ref.name);
  if (std::ssize(pods_by_uid_) >= limits_.pods) return OverLimit("pods", limits_.pods);
  observer_.OnPodChanged(nullptr, &Insert(std::move(pod)), cause);
  return {};
}

void Cache::DeletePod(const ObjectName& name) {
  const auto named = pods_by_name_.extract(name);
  if (!named) return;
  const auto gone = std::move(Checked(pods_by_uid_.extract(named->second->ref.uid)).second);
  Recount(gone.get(), nullptr);
  IndexVolumeClaims(gone.get(), nullptr);
  observer_.OnPodChanged(gone.get(), nullptr, Cause::kEvent);
}

Status Cache::SetNode(Node node) {
  if (FindNode(node.name) == nullptr && node_count_ >= limits_.nodes)
    return OverLimit("nodes", limits_.nodes);
  std::optional<Node>& stored = InfoFor(node.name).node;
  const std::optional<Node> before = std::exchange(stored, std::move(node));
  if (!before) ++node_count_;
  if (!before || !TakeSamePods(*before, Checked(stored))) ++nodes_version_;
  observer_.OnNodeChanged(before ? &*before : nullptr, &Checked(stored));
  return {};
}

void Cache::DeleteNode(const Symbol& name) {
  NodeInfo* info = Find(nodes_, name);
  if (info == nullptr || !info->node) return;
  const Node gone = std::move(*info->node);
  info->node.reset();
  --node_count_;
  ++nodes_version_;
  FreeIfUnused(gone.name);
  observer_.OnNodeChanged(&gone, nullptr);
}

Status Cache::SetObject(OtherObject object) {
  const ObjectHead head = HeadOf(object);
  Objects& objects = objects_[head.resource];
  if (OtherObject* stored = Find(objects, head.name)) {
    std::swap(*stored, object);
    observer_.OnObjectChanged(&object, stored);
    return {};
  }
  const auto [setting, limit] = IsClaimOrVolume(head.resource)
                                    ? std::pair("claimsAndVolumes", limits_.claims_and_volumes)
                                    : std::pair("groupObjects", limits_.group_objects);
  if (CountLike(head.resource) >= limit) return OverLimit(setting, limit);
  observer_.OnObjectChanged(nullptr, &objects.emplace(head.name, std::move(object)).first->second);
  return {};
}

void Cache::DeleteObject(ApiResource resource, const ObjectName& name) {
  if (const auto gone = objects_[resource].extract(name))
    observer_.OnObjectChanged(&gone->second, nullptr);
}

void Cache::Note(const Symbol& uid, auto Pod::* note, const auto& value, bool is_for_bound) {
  const auto* known = Find(pods_by_uid_, uid);
  if (known == nullptr) return;
  Pod& pod = **known;
  if (pod.bound() != is_for_bound || pod.*note == value) return;
  const Pod before = pod;
  pod.*note = value;
  Recount(&before, &pod);
  observer_.OnPodChanged(&before, &pod, Cause::kNote);
}

void Cache::Assume(const Symbol& uid, const Symbol& node) { Note(uid, &Pod::assumed_node, node); }

void Cache::Promise(const Symbol& uid, const Symbol& node) { Note(uid, &Pod::promised_node, node); }

void Cache::NoteAnswer(const Symbol& uid, Answer answer) { Note(uid, &Pod::answer, answer); }

void Cache::NoteVictim(const Symbol& uid, bool is_chosen) {
  Note(uid, &Pod::is_chosen, is_chosen, /*is_for_bound=*/true);
}

const Pod* Cache::FindPod(const Symbol& uid) const {
  const auto* pod = Find(pods_by_uid_, uid);
  return pod != nullptr ? pod->get() : nullptr;
}

const Pod* Cache::FindPod(const ObjectName& name) const {
  const Pod* const* pod = Find(pods_by_name_, name);
  return pod != nullptr ? *pod : nullptr;
}

const Node* Cache::FindNode(const Symbol& name) const {
  const NodeInfo* info = FindNodeInfo(name);
  return info != nullptr && info->node ? &*info->node : nullptr;
}

std::vector<const Pod*> Cache::PodsAwaiting(const ObjectName& volume_claim) const {
  std::vector<const Pod*> pods;
  for (auto entry = volume_claims_and_uids_.lower_bound({volume_claim, {}});
       entry != volume_claims_and_uids_.end() && entry->first == volume_claim; ++entry) {
    pods.push_back(FindPod(entry->second));
  }
  return pods;
}

std::int64_t Cache::CountLike(ApiResource resource) const {
  std::int64_t count = 0;
  for (const ApiResource each : AllOf<ApiResource>()) {
    if (IsClaimOrVolume(each) == IsClaimOrVolume(resource)) count += std::ssize(objects_[each]);
  }
  return count;
}

Cache::State Cache::Save() const {
  State state;
  state.pods.reserve(pods_by_name_.size());
  for (const ObjectName& name : SortedKeys(pods_by_name_)) state.pods.push_back(*FindPod(name));
  for (const Symbol& name : SortedKeys(nodes_)) {
    if (const Node* node = FindNode(name)) state.nodes.push_back(*node);
  }
  for (const Objects& objects : objects_.values) {
    for (const ObjectName& name : SortedKeys(objects))
      state.objects.push_back(*Find(objects, name));
  }
  return state;
}

Status Cache::Restore(State state) {
  for (Pod& pod : state.pods) {
    if (!pod.ref.IsValid() || FindPod(pod.ref.uid) != nullptr || FindPod(pod.ref.name) != nullptr)
      return Inconsistent("the pod ", Quote(pod.ref.name.ToString()), " is invalid or repeated");
    Insert(std::move(pod));
  }
  for (Node& node : state.nodes) {
    if (!IsDnsSubdomain(node.name) || FindNode(node.name) != nullptr)
      return Inconsistent("the node ", Quote(node.name), " is invalid or repeated");
    NodeInfo& info = InfoFor(node.name);
    info.node = std::move(node);
    ++node_count_;
  }
  for (const OtherObject& object : state.objects)
    objects_[HeadOf(object).resource][HeadOf(object).name] = object;
  return {};
}

Pod& Cache::Insert(Pod&& pod) {
  auto owned = std::make_unique<Pod>(std::move(pod));
  Pod& stored = *owned;
  pods_by_name_.emplace(stored.ref.name, &stored);
  pods_by_uid_.emplace(stored.ref.uid, std::move(owned));
  Recount(nullptr, &stored);
  IndexVolumeClaims(nullptr, &stored);
  return stored;
}

// The one place where a node's totals change.
void Cache::Recount(const Pod* before, const Pod* after) {
  if (before != nullptr && after != nullptr && before->shape.demand == after->shape.demand &&
      before->OccupiedNode() == after->OccupiedNode() &&
      before->TakenNode() == after->TakenNode()) {
    return;
  }
  if (before != nullptr) Count(*before, -1);
  if (after != nullptr) Count(*after, +1);
}

void Cache::Count(const Pod& pod, std::int32_t times) {
  const Symbol& node = pod.TakenNode();
  if (node.empty()) return;
  NodeInfo& info = InfoFor(node);
  Usage& usage = pod.OccupiedNode().empty() ? info.promised : info.placed;
  usage.Count(pod.demand(), times);
  Check(usage.pods >= 0);
  if (times > 0) info.pods.insert(pod.ref.uid);
  else info.pods.erase(pod.ref.uid);
  if (!info.node) FreeIfUnused(node);
}

NodeInfo& Cache::InfoFor(const Symbol& node) {
  const auto [entry, is_new] = nodes_.try_emplace(node);
  if (is_new) ++nodes_version_;
  return entry->second;
}

void Cache::FreeIfUnused(const Symbol& node) {
  const NodeInfo& info = Checked(FindNodeInfo(node));
  if (info.node || !info.pods.empty()) return;
  nodes_.erase(node);
  ++nodes_version_;
}

void Cache::IndexVolumeClaims(const Pod* before, const Pod* after) {
  if (before != nullptr) {
    for (const Symbol& claim : before->volume_claims->names)
      volume_claims_and_uids_.erase({{before->ref.name.ns, claim}, before->ref.uid});
  }
  if (after != nullptr) {
    for (const Symbol& claim : after->volume_claims->names)
      volume_claims_and_uids_.insert({{after->ref.name.ns, claim}, after->ref.uid});
  }
}

}  // namespace muster
