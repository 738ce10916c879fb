#include "plan/room.h"

#include <algorithm>
#include <tuple>

namespace muster {

bool EndsSooner(const Stay& one, const Stay& other) {
  return std::tie(one.ending, one.end, one.pod->ref.uid) <
         std::tie(other.ending, other.end, other.pod->ref.uid);
}

Stay StayOf(const Pod& pod, const GroupManager& groups, Millis now) {
  using enum Stay::Ending;
  const auto until = [&](Millis end) {
    return end + Stay::kTolerance <= now ? Stay{&pod, &pod.demand(), kOverdue}
                                         : Stay{&pod, &pod.demand(), kKnown, end};
  };
  if (pod.terminating) return until(pod.gone_by);
  if (pod.IsLeaving()) return until(now);
  if (const Millis run_time = groups.RunTimeOf(pod); run_time > 0)
    return until((pod.bound() ? pod.Started() : now) + run_time);
  return {&pod, &pod.demand(), pod.terms->is_service ? kNone : kUnknown};
}

Usage Room::TakenOf(const Symbol& node) const {
  const NodeInfo& info = InfoOf(node);
  Usage taken = info.placed;
  taken.Add(info.promised);
  taken.Add(ClaimedOn(node));
  return taken;
}

const NodeInfo& PresentRoom::InfoOf(const Symbol& node) const {
  static const auto* const none = new NodeInfo;
  const NodeInfo* info = cache_.FindNodeInfo(node);
  return info != nullptr ? *info : *none;
}

std::vector<Stay> PresentRoom::StaysOn(const Symbol& node, Millis now) const {
  std::vector<Stay> stays;
  const auto add = [&](const Symbol& uid) {
    stays.push_back(StayOf(Checked(cache_.FindPod(uid)), groups_, now));
  };
  std::ranges::for_each(InfoOf(node).pods, add);
  std::ranges::for_each(claims_.PodsOn(node), add);
  return stays;
}

}  // namespace muster
