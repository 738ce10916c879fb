#include "sim/cluster/budget.h"

#include <algorithm>

#include "base/check.h"

namespace muster::sim {
namespace {

bool HasScale(std::string_view kind) {
  return kind == "ReplicaSet" || kind == "StatefulSet" || kind == "ReplicationController";
}

}  // namespace

BudgetSpec ReadBudgetSpec(json::Reader& in) {
  BudgetSpec spec;
  in.Object([&](std::string_view key) {
    if (key == "selector") spec.selector = ReadLabelSelector(in, Strictness::kAsTyped);
    else if (key == "minAvailable") spec.min_available = ReadShare(in);
    else if (key == "maxUnavailable") spec.max_unavailable = ReadShare(in);
    else if (key != "unhealthyPodEvictionPolicy") in.FailUnknownField();
  });
  if (spec.min_available && spec.max_unavailable)
    in.Fail("cannot be given with minAvailable", "maxUnavailable");
  return spec;
}

BudgetSpec BudgetSpecOf(const GroupDocument& budget) {
  json::Reader in(budget.spec);
  return ReadBudgetSpec(in);
}

// All but a plain minimum refer to the scale of the pods' owners. The model's owners replace a pod
// at once, so that is the number of their live pods. An owner without a scale allows nothing.
BudgetStatus StatusOf(const BudgetSpec& budget, const Symbol& ns, const ApiServer& server) {
  std::int32_t healthy = 0;
  std::int32_t scale = 0;
  bool has_scale = true;
  for (const auto& [name, pod] : server.PodsIn(ns)) {
    if (!budget.Covers(pod)) continue;
    if (pod.runs()) ++healthy;
    if (pod.meta.controller.kind.empty()) continue;
    has_scale = has_scale && HasScale(pod.meta.controller.kind);
    if (pod.runs() || pod.waiting()) ++scale;
  }
  const auto& [selector, least, most_missing] = budget;
  const bool is_plain = least && !least->is_percent;
  if (!is_plain && (!has_scale || scale == 0 || (!least && !most_missing))) return {};
  const std::int32_t desired =
      most_missing ? std::max(scale - most_missing->Of(scale, /*rounds_up=*/true), 0)
                   : Checked(least).Of(scale, /*rounds_up=*/true);
  return {desired, std::max(healthy - desired, 0)};
}

}  // namespace muster::sim
