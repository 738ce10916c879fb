#include "engine/choice.h"

#include <tuple>

#include "plan/survey.h"

namespace muster {
namespace {

// The scheduler spreads a service's replicas even if they do not ask for it.
bool HasWishes(const Pod& pod) {
  const Constraints& rules = pod.constraints();
  return !rules.preferences.empty() || rules.has_unchecked_wishes || pod.terms->is_service ||
         pod.demand().claims_devices || !pod.volume_claims->names.empty();
}

}  // namespace

// A choice counts only from its bind call on, which the next filter call may overtake. So among
// equal nodes, pods with devices all prefer the same, and other pods each their own.
std::optional<Symbol> ChooseNode(const Pod& pod, Offer nodes, const Components& parts) {
  if (HasWishes(pod)) return std::nullopt;
  const bool packs = pod.demand().WantsDevices();
  std::optional<Symbol> best;
  std::tuple<std::int32_t, std::int64_t, std::uint32_t> best_merit;
  for (const Symbol& name : nodes) {
    const NodeInfo* info = parts.cache.FindNodeInfo(name);
    if (info == nullptr || !info->node || pod.constraints().IsDiscouragedBy(*info->node))
      return std::nullopt;
    const std::tuple merit(parts.load.ScoreFor(pod.demand(), name, parts.now).rank,
                           packs ? -WorthOf(*info, parts.gangs.claims().UsageOf(name)) : 0,
                           HashAll(name.hash() ^ (packs ? 0 : pod.ref.uid.hash())));
    if (best && merit <= best_merit) continue;
    best = name;
    best_merit = merit;
  }
  return best;
}

}  // namespace muster
