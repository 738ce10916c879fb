#include "objects/disruption_budget.h"

#include <limits>

namespace muster {

DisruptionBudget ReadDisruptionBudget(json::Reader& in, std::string_view& resource_version) {
  constexpr std::int64_t kLargest = std::numeric_limits<std::int64_t>::max();
  DisruptionBudget budget{{ApiResource::kDisruptionBudgets}};
  std::int64_t generation = 0;
  std::int64_t observed_generation = 0;
  const auto read_metadata = [&](std::string_view key) {
    if (key == "generation") generation = in.Integer(0, kLargest);
  };
  const auto read_selector = [&] {
    budget.selector = ReadLabelSelector(in, Strictness::kFromServer);
  };
  const auto read_status = [&](std::string_view key) {
    if (key == "disruptionsAllowed") budget.allowed = in.Int32(0);
    else if (key == "desiredHealthy") budget.desired_healthy = in.Int32(0);
    else if (key == "observedGeneration") observed_generation = in.Integer(0, kLargest);
  };
  ReadWithHead(in, budget, resource_version, read_metadata, [&](std::string_view key) {
    if (key == "spec") in.Member("selector", read_selector);
    else if (key == "status") in.Object(read_status);
  });
  if (observed_generation < generation) budget.allowed = 0;
  return budget;
}

}  // namespace muster
