#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>

#include "sim/cluster/api_server.h"
#include "sim/cluster/fit.h"

namespace muster::sim {

// The nodes and what is on them, as far as the module can know: what its watches have shown it, and
// the bindings that it has sent since.
class Shown : public Watcher {
 public:
  explicit Shown(ApiServer& server) { server.AddWatcher(*this); }

  void OnPod(Change change, const Pod& pod) override;
  void OnNode(Change change, const Node& node) override;

  // The module's view is in doubt from the start of a list until it has caught up.
  void Doubt(ApiResource resource) { is_sure_[resource] = false; }
  void CatchUp(ApiResource resource, std::uint64_t version);
  [[nodiscard]] bool IsSure() const {
    return is_sure_[ApiResource::kPods] && is_sure_[ApiResource::kNodes];
  }

  // A binding counts from when it is sent. Neither affects a pod that has been shown as bound.
  void Expect(const Pod& pod, const Symbol& node);
  void Withdraw(const Symbol& uid);

  [[nodiscard]] bool IsBound(const Symbol& uid) const;
  [[nodiscard]] const Node* FindNode(const Symbol& name) const { return Find(nodes_, name); }
  const Account& UsedOn(const Symbol& node) { return used_[node]; }
  // Leaves out the members that are terminating.
  const Tally<Symbol>& NodesOf(const GroupKey& group) { return members_[group]; }
  // How often a node has come, gone or been relabelled.
  [[nodiscard]] std::int64_t layout_changes() const { return layout_changes_; }

 private:
  struct Seat {
    Symbol node;
    Interned<Demand> demand;
    GroupKey group;
    bool bound = false;
  };

  // Nothing stands for an object that has left.
  template <typename State>
  struct Event {
    std::uint64_t version = 0;
    Symbol key;
    std::optional<State> state;
  };

  void Apply(const Event<Seat>& event);
  void Apply(const Event<Node>& event);
  void Count(const Seat& seat, std::int32_t times);

  std::deque<Event<Seat>> pod_events_;
  std::deque<Event<Node>> node_events_;
  EnumArray<ApiResource, bool> is_sure_;
  HashMap<Symbol, Seat> seats_;
  std::map<Symbol, Node> nodes_;
  std::map<Symbol, Account> used_;
  std::map<GroupKey, Tally<Symbol>> members_;
  std::int64_t layout_changes_ = 0;
};

}  // namespace muster::sim
