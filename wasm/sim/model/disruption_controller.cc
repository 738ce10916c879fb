#include "sim/model/disruption_controller.h"

namespace muster::sim {

void DisruptionController::OnPod(Change /*change*/, const Pod& pod) {
  const Symbol& ns = pod.meta.name.ns;
  const auto* budgets = Find(budgets_, ns);
  if (budgets == nullptr) return;
  for (const auto& [name, budget] : *budgets) {
    if (budget.Covers(pod)) SyncSoon({ns, name});
  }
}

void DisruptionController::OnGroup(Change change, const GroupDocument& group) {
  if (group.resource != ApiResource::kDisruptionBudgets) return;
  const ObjectName& name = group.meta.name;
  if (change == Change::kDeleted) {
    budgets_[name.ns].erase(name.name);
  } else if (!group.budget_status) {
    budgets_[name.ns][name.name] = BudgetSpecOf(group);
    SyncSoon(name);
  }
}

void DisruptionController::SyncSoon(const ObjectName& name) {
  constexpr Millis kLag = 50;
  if (due_.insert(name).second) agenda_.After(kLag, [this, name] { Sync(name); });
}

void DisruptionController::Sync(const ObjectName& name) {
  due_.erase(name);
  const BudgetSpec* spec = Find(budgets_[name.ns], name.name);
  if (spec == nullptr) return;
  GroupDocument budget = server_.groups().at({ApiResource::kDisruptionBudgets, name});
  const BudgetStatus status = StatusOf(*spec, name.ns, server_);
  if (std::exchange(budget.budget_status, status) != status) server_.Set(std::move(budget));
}

}  // namespace muster::sim
