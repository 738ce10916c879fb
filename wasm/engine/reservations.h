#pragma once

#include <cstdint>
#include <set>
#include <utility>
#include <vector>

#include "base/containers.h"
#include "base/deadlines.h"
#include "base/histogram.h"
#include "engine/cluster.h"

namespace muster {

// Takes each `reserve` from its arrival to its one result: wait for the pod, be held for its gang,
// be bound. The result is a success for a pod that is bound, and only for one.
class Reservations {
 public:
  enum class Step : std::uint8_t { kAwaitingPod, kHeld, kBinding };

  struct Reservation {
    Symbol id;
    PodRef pod;
    Symbol node;
    Millis since = 0;
    Step step = Step::kAwaitingPod;
    GroupKey group;  // Once it is held.
  };

  Reservations(Cluster& cluster, std::vector<Finished>& results)
      : cluster_(cluster), results_(results) {}

  void Reserve(const Symbol& id, const PodArgument& pod, const Symbol& node);
  // Too late for a gang that has been released, or for a binding that has been sent.
  void Unreserve(const Symbol& uid, bool hung_up);
  // Those that are being bound end with their bindings.
  void CancelAll(const Ending& ending);

  void OnPodChanged(const Cluster::PodChange& change);
  void OnNodeLost(const Symbol& node);
  // The module has come to be in charge.
  void Resume();
  void OnReleased(const Gangs::Release& release);
  void OnBindingEnded(const Symbol& uid, Ending ending);

  void RunDue();
  [[nodiscard]] Millis NextDue() const { return pod_deadlines_.Next(); }

  [[nodiscard]] const Reservation* FindReservation(const Symbol& uid) const {
    return Find(by_uid_, uid);
  }
  [[nodiscard]] std::int64_t size() const { return std::ssize(by_uid_); }
  [[nodiscard]] const DurationsByResult& waits() const { return waits_; }

 private:
  friend struct StateFormat;

  void Advance(Reservation& reservation);
  void Bind(Reservation& reservation);
  void End(const Symbol& uid, Ending ending);
  std::vector<Symbol> ReservedOn(const Symbol& node);
  [[nodiscard]] bool IsJustLost(const Symbol& name) const;
  [[nodiscard]] bool IsBound(const Symbol& uid) const;
  [[nodiscard]] std::optional<Refusal> PodObstacle(const Reservation& reservation,
                                                   const Pod& pod) const;

  Cluster& cluster_;
  std::vector<Finished>& results_;
  HashMap<Symbol, Reservation> by_uid_;
  std::set<std::pair<Symbol, Symbol>> nodes_and_uids_;  // An index, which snapshots leave out.
  Deadlines<Symbol> pod_deadlines_;
  Deadlines<Symbol> lost_nodes_;
  DurationsByResult waits_;
};

constexpr auto EnumNames(Reservations::Step) { return Names("awaitingPod", "held", "binding"); }

}  // namespace muster
