#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "gangs/journal.h"
#include "gangs/settings.h"
#include "preempt/victims.h"
#include "queue/bulletin.h"
#include "queue/dispatcher.h"

namespace muster {

// Where the gangs meet the queue: it files those that wait, tells the queue what happens in the
// cluster, and has them planned in turn.
class Lineup {
 public:
  struct State {
    Dispatcher::State dispatcher;
    Bulletin::State bulletin;
    Journal::State journal;
    std::map<GroupKey, Millis> unfiled;  // Since when each waits.
  };
  // Pods that are to be evicted for a job, whose room is kept for it.
  struct Eviction {
    GroupKey preemptor;
    std::vector<const Pod*> victims;
  };
  // What holds for a pod that takes room which no plan has given it.
  struct Leeway {
    bool has_quota = true;
    Footprint kept;
    Reservations::Duty before;  // All that go before it, also those that it will end in time for.
  };
  using AskOf = std::function<Ask(const GroupKey&)>;

  Lineup(const Cache& cache, GroupManager& groups, const Claims& claims, const Planner& planner,
         const GangSettings& settings, AskOf ask_of);

  // Call it again when the job asks for something else. It keeps its place.
  void Enter(const GroupKey& key, Millis now);
  void Leave(const GroupKey& key);
  void CallOffPreemption(const GroupKey& key) { dispatcher_.CallOffPreemption(key); }

  // `claimed` is the node that the pod had a claim on, if any.
  void OnPodChanged(const Pod* before, const Pod* after, const Symbol& claimed, Millis now);
  // The pod's claim, or the queue that its group names, has changed.
  void Recharge(const Symbol& uid);
  void OnClaimed(const Pod& pod, const Symbol& node, Millis now);
  void OnClaimMoved(const Pod& pod, const Symbol& from, const Symbol& to, Millis now) {
    OnRoomFreed(from);
    OnClaimed(pod, to, now);
  }
  void OnRoomFreed(const Symbol& node) { dispatcher_.OnRoomFreed(node); }
  void OnNodeChanged(const Node* before, const Node* after) {
    accounts_.OnNodeChanged(before, after);
  }
  // In a way that can change a verdict.
  void OnNodesChanged() { dispatcher_.OnNodesChanged(); }
  void OnBudgetChanged() { dispatcher_.Note(&Dispatcher::News::shares_have_moved); }
  void OnSettingsChanged();

  // Plans jobs until one fits, none is due or the steps are used up. A group that has a new verdict
  // is marked as changed. An eviction uses the steps up, so that its victims are noted first.
  std::optional<Dispatcher::Winner> PlanNext(Millis now, const Restraints& restraints,
                                             std::int64_t& steps);
  // For a job that has had its turn, and is not in the queue.
  [[nodiscard]] std::optional<Plan> PlanAlone(const Turn& turn, const Ask& ask, Millis now) const;
  std::optional<Eviction> TakeEviction() { return std::exchange(eviction_, {}); }
  [[nodiscard]] Millis NextDue() const { return unfiled_.empty() ? dispatcher_.NextDue() : 0; }
  // Marks the groups that have a new answer as changed.
  void Announce(Millis now);

  [[nodiscard]] bool Has(const GroupKey& key) const {
    return unfiled_.contains(key) || dispatcher_.queue().EntryOf(key) != nullptr;
  }
  [[nodiscard]] bool empty() const { return dispatcher_.queue().empty() && unfiled_.empty(); }
  // Null until the job has one.
  [[nodiscard]] const Verdict* VerdictOn(const GroupKey& key) const;
  [[nodiscard]] Leeway LeewayOf(const Pod& pod, const Turn& turn, Millis now) const;

  [[nodiscard]] Situation SituationAt(Millis now) const;
  [[nodiscard]] const Dispatcher& dispatcher() const { return dispatcher_; }
  [[nodiscard]] const Accounts& accounts() const { return accounts_; }
  [[nodiscard]] const Bulletin& bulletin() const { return bulletin_; }
  [[nodiscard]] auto& journal(this auto& self) { return self.journal_; }

  [[nodiscard]] State Save() const;
  // After the claims. `waits(key)` says whether a gang is in the state for it.
  Status Restore(const State& state, const std::function<bool(const GroupKey&)>& waits);

 private:
  void File(const GroupKey& key, Millis since);
  void Unfile(const GroupKey& key, Millis now);

  const Cache& cache_;
  GroupManager& groups_;
  const Planner& planner_;
  const GangSettings& settings_;
  AskOf ask_of_;
  PresentRoom room_;
  Accounts accounts_;
  Dispatcher dispatcher_;
  Bulletin bulletin_;
  Journal journal_;
  HashMap<GroupKey, Millis> unfiled_;
  std::optional<Eviction> eviction_;
};

}  // namespace muster
