// PodDisruptionBudgets.
#pragma once

#include <optional>

#include "kube/selectors.h"
#include "sim/cluster/api_server.h"
#include "sim/cluster/share.h"

namespace muster::sim {

struct BudgetSpec {
  std::optional<LabelSelector> selector;
  std::optional<Share> min_available;
  std::optional<Share> max_unavailable;

  // For a pod of its namespace.
  [[nodiscard]] bool Covers(const Pod& pod) const {
    return selector && Matches(*selector, pod.meta.labels);
  }
};

BudgetSpec ReadBudgetSpec(json::Reader& in);
BudgetSpec BudgetSpecOf(const GroupDocument& budget);

// As the disruption controller works it out. A pod that runs is healthy.
BudgetStatus StatusOf(const BudgetSpec& budget, const Symbol& ns, const ApiServer& server);

}  // namespace muster::sim
