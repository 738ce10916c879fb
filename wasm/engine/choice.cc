#include "engine/choice.h"

#include <algorithm>
#include <tuple>

#include "base/check.h"

namespace muster {
namespace {

// The scheduler spreads a service's replicas even if they do not ask for it.
bool HasWishes(const Pod& pod) {
  const Constraints& rules = pod.constraints();
  return !rules.preferences.empty() || rules.has_unchecked_wishes || pod.terms->is_service ||
         pod.demand().claims_devices || !pod.volume_claims->names.empty();
}

// The share of the node that is taken once the pod is on it, summed over the pod's kinds of device.
// That is how the scheduler's MostAllocated packs.
double FullnessWith(const Demand& pod, const NodeInfo& info, const Usage& claimed) {
  double fullness = 0;
  pod.requests.Each([&](std::string_view resource, Amount request) {
    if (request == 0 || !IsExtendedResource(resource)) return;
    const Amount all = std::max<Amount>(Checked(info.node).allocatable.Get(resource), 1);
    const double left = static_cast<double>(info.Left(resource)) -
                        static_cast<double>(claimed.Of(resource)) - static_cast<double>(request);
    fullness += 1 - left / static_cast<double>(all);
  });
  return fullness;
}

}  // namespace

// A choice counts only from its bind call on, which the next filter call may overtake. So among
// equal nodes, pods with devices all prefer the same, and other pods each their own.
std::optional<Symbol> ChooseNode(const Pod& pod, Offer nodes, const Components& parts) {
  if (HasWishes(pod)) return std::nullopt;
  const bool packs = pod.demand().WantsDevices();
  std::optional<Symbol> best;
  std::tuple<std::int32_t, double, std::uint32_t> best_merit;
  for (const Symbol& name : nodes) {
    const NodeInfo* info = parts.cache.FindNodeInfo(name);
    if (info == nullptr || !info->node || pod.constraints().IsDiscouragedBy(*info->node))
      return std::nullopt;
    const double fullness =
        packs ? FullnessWith(pod.demand(), *info, parts.gangs.claims().UsageOf(name)) : 0;
    const std::tuple merit(parts.load.ScoreFor(pod.demand(), name, parts.now).rank, fullness,
                           HashAll(name.hash() ^ (packs ? 0 : pod.ref.uid.hash())));
    if (best && merit <= best_merit) continue;
    best = name;
    best_merit = merit;
  }
  return best;
}

}  // namespace muster
