#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "sim/cluster/fit.h"
#include "sim/model/host.h"

namespace muster::sim {

// The scheduler that places its pods without asking Muster, and without seeing what it holds.
inline constexpr std::string_view kDefaultScheduler = "default-scheduler";

// Plays kube-scheduler with Muster as its extender. It tries one pod at a time, and keeps a pod's
// room reserved until the bind call returns, even if the pod is deleted meanwhile.
class Scheduler : public Watcher {
 public:
  Scheduler(Agenda& agenda, ApiServer& server, Host& host, Story& story);

  // From now on, the pod of this name goes to that node or none.
  void Force(const ObjectName& pod, const Symbol& node);
  // For a long run. From now on it tells no story, and leaves it to Muster to requeue the members
  // of a gang that it plans. kube-scheduler tries them all whenever a pod ends, to no avail.
  void Hurry() { hurries_ = true; }
  // Tries each unschedulable pod again.
  void RetryAll();

  [[nodiscard]] bool UsesMuster(const Pod& pod) const;
  [[nodiscard]] bool IsResponsibleFor(const Pod& pod) const;
  // Whether the pod's bind call has yet to return.
  [[nodiscard]] bool IsHeld(const Pod& pod) const;
  // Whether a pod is about to be tried.
  [[nodiscard]] bool Busy() const { return !active_.empty() || backing_off_ > 0; }
  [[nodiscard]] std::int64_t waiting() const { return std::ssize(waiting_); }
  // When the group last missed its deadline, or 0.
  [[nodiscard]] Millis LastExpiry(const GroupKey& group) const;

  void OnPod(Change change, const Pod& pod) override;
  void OnNode(Change change, const Node& node) override;

 private:
  // By priority, then by time of arrival.
  using Turn = std::tuple<std::int64_t, std::int64_t, Symbol>;

  struct Waiting {
    const Pod* pod = nullptr;
    Labels annotations;  // As last seen.
    std::int32_t attempts = 0;
    std::int64_t arrival = 0;
  };

  struct Site {
    const Node* node = nullptr;  // Null for one that only pods name.
    muster::Node last_seen;
    Account used;
    Account bound;  // Leaves out what is held, which the default scheduler does not see.
  };

  struct Placement {
    Site* site = nullptr;
    Interned<Demand> demand;
    bool bound = false;
  };

  // Why no node fits such a pod. The next is often just like it.
  struct Miss {
    Shape shape;
    Symbol scheduler;
    std::string message;
  };

  void Tell(const Pod& pod, std::string_view what, const Symbol& node = {});
  bool Unpark(const Waiting& waiting);
  void Activate(const Symbol& uid);
  void WakeParked();
  void Park(const Waiting& waiting, std::string_view message);
  void PlanCycle();
  void RunCycle();
  void Try(Waiting& waiting);
  void Hold(const Pod& pod, Site& site);
  [[nodiscard]] const Account& UsedOn(const Site& site, const Pod& for_pod) const;
  static std::vector<Symbol> NamesOf(const std::vector<Site*>& sites);
  std::vector<Site*> NominatedSite(const Pod& pod);
  std::vector<Site*> FeasibleSites(const Pod& pod);
  [[nodiscard]] Rejections WhyNoSite(const Pod& pod) const;
  Site& Choose(const Pod& pod, const std::vector<Site*>& feasible);
  void OnBindReturned(const Symbol& uid, const protocol::Finished& result);
  void MarkUnscheduled(const Pod& pod, std::string_view reason, std::string_view message);
  void Occupy(const Pod& pod, Site& site);
  void Vacate(const Symbol& uid);

  Agenda& agenda_;
  ApiServer& server_;
  Host& host_;
  Story& story_;

  std::map<Symbol, Site> sites_;
  std::vector<Site*> nodes_;  // The sites that exist, in the order of their creation.
  std::size_t next_node_ = 0;
  HashMap<Symbol, Placement> placements_;
  std::map<ObjectName, Symbol> forced_;
  std::optional<Miss> last_miss_;  // Until a node or its room changes.

  // Each waiting pod is active, parked, held or backing off.
  HashMap<Symbol, Waiting> waiting_;
  std::set<Turn> active_;
  std::map<std::int64_t, Symbol> parked_;          // By arrival.
  std::map<std::int64_t, Symbol> left_to_muster_;  // Likewise, but only a requeue wakes them.
  HashSet<Symbol> held_;
  std::int64_t backing_off_ = 0;

  std::int64_t arrivals_ = 0;
  bool hurries_ = false;
  bool cycle_planned_ = false;
  Millis next_write_ = 0;
  std::map<GroupKey, Millis> expiries_;
};

}  // namespace muster::sim
