#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "base/containers.h"
#include "base/deadlines.h"
#include "base/histogram.h"
#include "engine/components.h"

namespace muster {

// The scheduler's wish to bind a pod, which the ABI calls a `reserve`, or the module's own.
struct BindCall {
  enum class Step : std::uint8_t { kAwaitingPod, kHeld, kBinding };

  Symbol id;  // Empty for the module's own.
  PodRef pod;
  Symbol node;
  Millis since = 0;
  Step step = Step::kAwaitingPod;
  GroupKey group;               // Once it is held.
  Millis gives_up_at = kNever;  // While it awaits its pod, its gang's plan, or room.
  bool node_is_lost = false;    // While its binding could not be taken back.
};
constexpr auto EnumNames(BindCall::Step) { return Names("awaitingPod", "held", "binding"); }

// Takes each bind call from its arrival to its one result: wait for the pod, be held for its gang,
// be bound. The result is a success for a pod that is bound, and only for one.
class BindCalls {
 public:
  struct State {
    std::vector<BindCall> calls;
    std::map<Symbol, Millis> lost_nodes;  // Until when each is refused.
    DurationsByResult waits;
  };

  BindCalls(Components& parts, std::vector<Finished>& results) : parts_(parts), results_(results) {}

  void Reserve(const Symbol& id, const PodArgument& pod, const Symbol& node);
  // One of the module's own, unless the pod has one.
  void Begin(const PodRef& pod, const Symbol& node);
  // Too late for a gang that has been released, or for a binding that has been sent.
  void Unreserve(const Symbol& uid, bool hung_up);
  // Those that are being bound end with their bindings.
  void CancelAll(const Ending& ending);

  void OnPodChanged(const Components::PodChange& change);
  void OnNodeLost(const Symbol& node);
  // The node, or what its pods take of it.
  void OnNodeChanged(const Symbol& node);
  // The module has come to be in charge, or has planned.
  void Resume();
  void OnReleased(const Gangs::Release& release);
  // A request for the pod has been answered.
  void OnAnswered(const Symbol& uid);
  void OnBindingEnded(const Symbol& uid, Ending ending);

  void RunDue();
  [[nodiscard]] Millis NextDue() const { return deadlines_.Next(); }

  [[nodiscard]] const BindCall* FindCall(const Symbol& uid) const { return Find(by_uid_, uid); }
  [[nodiscard]] std::int64_t size() const { return std::ssize(by_uid_); }
  [[nodiscard]] std::int64_t OfHost() const;
  [[nodiscard]] const DurationsByResult& waits() const { return waits_; }

  [[nodiscard]] State Save() const;
  Status Restore(const State& state);

 private:
  using Step = BindCall::Step;

  BindCall& Add(BindCall call);
  void GiveUpAt(BindCall& call, Millis at);
  void Advance(BindCall& call);
  // Returns false while the call has to wait for something.
  bool IsReady(BindCall& call, const Pod& pod);
  void Bind(BindCall& call);
  // Unless its binding has been sent.
  void Withdraw(const Symbol& uid, Refusal refusal);
  void End(const Symbol& uid, Ending ending);
  void TellHost(const Symbol& id, const Symbol& uid, Ending ending);
  [[nodiscard]] std::vector<Symbol> PodsFor(const Symbol& node) const;
  [[nodiscard]] bool IsJustLost(const Symbol& name) const;
  [[nodiscard]] bool IsBound(const Symbol& uid) const;
  [[nodiscard]] std::optional<Refusal> WhyNotBindable(const BindCall& call, const Pod& pod) const;

  Components& parts_;
  std::vector<Finished>& results_;
  HashMap<Symbol, BindCall> by_uid_;
  std::set<std::pair<Symbol, Symbol>> nodes_and_uids_;
  Deadlines<Symbol> deadlines_;
  Deadlines<Symbol> lost_nodes_;
  DurationsByResult waits_;
};

}  // namespace muster
