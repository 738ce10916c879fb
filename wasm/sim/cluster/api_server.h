#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <ranges>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/containers.h"
#include "sim/cluster/agenda.h"
#include "sim/cluster/objects.h"

namespace muster::sim {

enum class Change : std::uint8_t { kAdded, kModified, kDeleted };
constexpr auto EnumNames(Change) { return Names("ADDED", "MODIFIED", "DELETED"); }

// Hears of each change as it is stored. An object keeps its address until it is deleted. A watcher
// must not write to the server from within these.
struct Watcher {
  virtual ~Watcher() = default;
  virtual void OnPod(Change /*change*/, const Pod& /*pod*/) {}
  virtual void OnNode(Change /*change*/, const Node& /*node*/) {}
  virtual void OnGroup(Change /*change*/, const GroupDocument& /*group*/) {}
};

// The model's API server: it stores objects, numbers their versions and tells the watchers.
class ApiServer {
 public:
  using GroupName = std::pair<ApiResource, ObjectName>;

  explicit ApiServer(Agenda& agenda) : agenda_(agenda) {}

  void AddWatcher(Watcher& watcher) { watchers_.push_back(&watcher); }

  Symbol GenerateName(const Metadata& meta);
  // Fills in the UID and the creation time, where they are missing.
  void Complete(Metadata& meta);

  // The name must be free.
  void Create(Pod pod);
  // Each does nothing if there is no such pod.
  void Update(const ObjectName& name, const std::function<void(Pod&)>& edit);
  void Bind(const ObjectName& name, const Symbol& node);
  // With a grace period it terminates for all of that first.
  void DeletePod(const ObjectName& name, Millis grace = 0);

  void Set(Node node);
  void Set(GroupDocument group);
  // Each returns whether there was one.
  bool DeleteNode(const Symbol& name);
  bool DeleteGroup(const GroupName& name);

  // Of an Event, only the reason is kept.
  void AddEvent(const Symbol& about_uid, const Symbol& reason) {
    events_[about_uid].insert(reason);
  }
  [[nodiscard]] std::set<Symbol> EventsAbout(const Symbol& uid) const;

  // The JSON of each object of one kind.
  void List(ApiResource resource, const std::function<void(std::string_view)>& on_item) const;

  [[nodiscard]] const std::map<ObjectName, Pod>& pods() const { return pods_; }
  [[nodiscard]] auto PodsIn(const Symbol& ns) const {
    return std::ranges::subrange(pods_.lower_bound({ns}), pods_.end()) |
           std::views::take_while([ns](const auto& entry) { return entry.first.ns == ns; });
  }
  [[nodiscard]] const std::map<Symbol, Node>& nodes() const { return nodes_; }
  [[nodiscard]] const std::map<GroupName, GroupDocument>& groups() const { return groups_; }
  [[nodiscard]] std::uint64_t version() const { return version_; }

 private:
  void Announce(Change change, Pod& pod);
  void Announce(Change change, Node& node);
  void Announce(Change change, GroupDocument& group);

  Agenda& agenda_;
  std::vector<Watcher*> watchers_;
  std::map<ObjectName, Pod> pods_;
  std::map<Symbol, Node> nodes_;
  std::map<GroupName, GroupDocument> groups_;
  HashMap<Symbol, std::set<Symbol>> events_;
  HashSet<Symbol> uids_;
  std::uint64_t version_ = 1;
  std::int64_t serial_ = 0;
};

// The pod's condition of that type, which is added if it has none.
Condition& ConditionOf(Pod& pod, std::string_view type);

}  // namespace muster::sim
