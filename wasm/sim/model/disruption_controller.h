#pragma once

#include <map>
#include <set>

#include "sim/cluster/budget.h"

namespace muster::sim {

// Keeps the status of each PodDisruptionBudget, which trails the pods as a real one does.
class DisruptionController : public Watcher {
 public:
  DisruptionController(Agenda& agenda, ApiServer& server) : agenda_(agenda), server_(server) {
    server.AddWatcher(*this);
  }

  void OnPod(Change change, const Pod& pod) override;
  void OnGroup(Change change, const GroupDocument& group) override;

 private:
  void SyncSoon(const ObjectName& name);
  void Sync(const ObjectName& name);

  Agenda& agenda_;
  ApiServer& server_;
  std::map<Symbol, std::map<Symbol, BudgetSpec>> budgets_;  // By namespace and name.
  std::set<ObjectName> due_;
};

}  // namespace muster::sim
