// Which plans are carried out without the scheduler.
#include <algorithm>

#include "base/check.h"
#include "cache/repellents.h"
#include "gangs/gangs.h"

namespace muster {
namespace {

// Whether the planner has made every check that the scheduler's filters would.
bool NeedsNoFilter(const Pod& pod, const Repellents& repellents) {
  const Constraints& rules = pod.constraints();
  return !pod.demand().claims_devices && *pod.volume_claims == ClaimNames{} &&
         !rules.has_unchecked_rules && rules.beside_peers.empty() && rules.repelled.empty() &&
         !repellents.MayRepel(pod);
}

}  // namespace

// Only a gang's first plan, so that a binding that is refused is tried again at the scheduler's
// pace, and shows on the pod.
std::vector<Gangs::DirectBinding> Gangs::TakeDirectBindings() {
  if (just_planned_.empty()) return {};
  const Repellents repellents(cache_);
  const auto needs_no_filter = [&](const Symbol& uid) {
    return NeedsNoFilter(Checked(cache_.FindPod(uid)), repellents);
  };
  std::vector<DirectBinding> bindings;
  for (const GroupKey& key : std::exchange(just_planned_, {})) {
    Gang* gang = Find(gangs_, key);
    if (gang == nullptr || gang->start.is_broken || std::exchange(gang->has_had_plan, true))
      continue;
    if (!std::ranges::all_of(gang->start.awaited, needs_no_filter)) continue;
    for (const Symbol& uid : Sorted(gang->start.awaited))
      bindings.push_back({Checked(cache_.FindPod(uid)).ref, claims_.NodeOf(uid)});
  }
  return bindings;
}

}  // namespace muster
