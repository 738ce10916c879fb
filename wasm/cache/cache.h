#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <vector>

#include "base/containers.h"
#include "base/error.h"
#include "base/limits.h"
#include "cache/node_info.h"
#include "objects/other_object.h"
#include "objects/pod.h"

namespace muster {

// Why a pod's record has changed.
enum class Cause : std::uint8_t {
  kEvent,
  kList,  // So the pod may have been as it is for any time.
  kNote,  // Only Muster's own notes differ.
};

// The nodes on which a change to a pod has freed room and taken some. Each may be empty.
struct RoomChange {
  Symbol freed;
  Symbol taken;
};

inline RoomChange RoomChangeOf(const Pod* before, const Pod* after) {
  const Symbol& from = before != nullptr ? before->TakenNode() : kNoSymbol;
  const Symbol& to = after != nullptr ? after->TakenNode() : kNoSymbol;
  const bool stays = from == to && (to.empty() || before->shape.demand == after->shape.demand);
  return stays ? RoomChange{} : RoomChange{from, to};
}

// The one picture of the cluster: its objects, and what each node has left. The engine writes to
// it. Every other component has it as const, and hears of each change from the observer.
class Cache {
 public:
  // Called once a change is stored. `before` is null for a new object, and `after` for a deleted
  // one.
  struct Observer {
    virtual void OnPodChanged(const Pod* before, const Pod* after, Cause cause) = 0;
    virtual void OnNodeChanged(const Node* before, const Node* after) = 0;
    virtual void OnObjectChanged(const OtherObject* before, const OtherObject* after) = 0;

   protected:
    ~Observer() = default;
  };

  struct State {
    std::vector<Pod> pods;
    std::vector<Node> nodes;
    std::vector<OtherObject> objects;
  };

  using Objects = HashMap<ObjectName, OtherObject>;

  Cache(const Limits& limits, Observer& observer) : limits_(limits), observer_(observer) {}

  // A pod with a known name and a new UID is a deletion and an addition.
  Status SetPod(Pod&& pod, Cause cause);
  Status SetNode(Node node);
  Status SetObject(OtherObject object);
  // Each does nothing if there is no such object.
  void DeletePod(const ObjectName& name);
  void DeleteNode(const Symbol& name);
  void DeleteObject(ApiResource resource, const ObjectName& name);

  // Muster's notes on a pod, where an empty node forgets. Each ignores a pod that is unknown or
  // bound.
  void Assume(const Symbol& uid, const Symbol& node);
  void Promise(const Symbol& uid, const Symbol& node);
  void NoteAnswer(const Symbol& uid, Answer answer);
  // This one ignores a pod that is not bound.
  void NoteVictim(const Symbol& uid, bool is_chosen);

  // A pod stays at its address until it is deleted. A node moves when another comes or goes.
  [[nodiscard]] const Pod* FindPod(const Symbol& uid) const;
  [[nodiscard]] const Pod* FindPod(const ObjectName& name) const;
  [[nodiscard]] const NodeInfo* FindNodeInfo(const Symbol& name) const {
    return Find(nodes_, name);
  }
  [[nodiscard]] const Node* FindNode(const Symbol& name) const;
  template <typename T>
  [[nodiscard]] const T* FindObject(ApiResource resource, const ObjectName& name) const {
    return std::get_if<T>(Find(objects_[resource], name));
  }
  // The pods without a node that name the volume claim, by UID.
  [[nodiscard]] std::vector<const Pod*> PodsAwaiting(const ObjectName& volume_claim) const;

  [[nodiscard]] const HashMap<ObjectName, const Pod*>& pods() const { return pods_by_name_; }
  [[nodiscard]] const HashMap<Symbol, NodeInfo>& nodes() const { return nodes_; }
  [[nodiscard]] const Objects& objects(ApiResource resource) const { return objects_[resource]; }
  [[nodiscard]] std::int64_t node_count() const { return node_count_; }
  // It rises whenever a node moves, or changes in which pods it can take.
  [[nodiscard]] std::int64_t nodes_version() const { return nodes_version_; }
  [[nodiscard]] std::int64_t group_object_count() const {
    return CountLike(ApiResource::kPodGroups);
  }

  [[nodiscard]] State Save() const;
  // Into an empty cache, and without a word to the observer.
  Status Restore(State state);

 private:
  Pod& Insert(Pod&& pod);
  void Note(const Symbol& uid, auto Pod::* note, const auto& value, bool is_for_bound = false);
  void Recount(const Pod* before, const Pod* after);
  void Count(const Pod& pod, std::int32_t times);
  NodeInfo& InfoFor(const Symbol& node);
  void FreeIfUnused(const Symbol& node);
  void IndexVolumeClaims(const Pod* before, const Pod* after);
  // The objects that come under the same limit.
  [[nodiscard]] std::int64_t CountLike(ApiResource resource) const;

  const Limits& limits_;
  Observer& observer_;
  HashMap<Symbol, std::unique_ptr<Pod>> pods_by_uid_;
  HashMap<ObjectName, const Pod*> pods_by_name_;
  HashMap<Symbol, NodeInfo> nodes_;
  std::int64_t node_count_ = 0;
  std::int64_t nodes_version_ = 0;
  EnumArray<ApiResource, Objects> objects_;
  std::set<std::pair<ObjectName, Symbol>> volume_claims_and_uids_;
};

}  // namespace muster
