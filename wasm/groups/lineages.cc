#include "groups/lineages.h"

#include "base/check.h"
#include "base/containers.h"

namespace muster {

bool Lineages::Replace(const std::optional<Pod>& before, const std::optional<Pod>& after) {
  if (before == after) return false;
  // Adding comes first, so that a pod which only changes never leaves a gap.
  bool has_turned = false;
  if (std::int32_t* alike = after ? Find(pods_, *after) : nullptr) {
    ++*alike;
  } else if (after) {
    const Incarnation* earlier = CurrentOf(after->lineage);
    pods_.emplace(*after, 1);
    has_turned = earlier != nullptr && *earlier != Checked(CurrentOf(after->lineage));
  }
  if (before && --Checked(Find(pods_, *before)) == 0) {
    const Incarnation earlier = Checked(CurrentOf(before->lineage));
    pods_.erase(*before);
    const Incarnation* current = CurrentOf(before->lineage);
    has_turned = has_turned || (current != nullptr && *current != earlier);
  }
  return ReplaceFounder(before, after) || has_turned;
}

bool Lineages::ReplaceFounder(const std::optional<Pod>& before, const std::optional<Pod>& after) {
  const auto count = [&](const std::optional<Pod>& pod, std::int32_t change) {
    if (!pod || !pod->is_founder) return false;
    const Millis earlier = FoundingOf(pod->lineage);
    AddToTally(foundings_, {pod->lineage, pod->created}, change);
    const Millis later = FoundingOf(pod->lineage);
    const auto older = pods_.upper_bound({pod->lineage, std::max(earlier, later)});
    return earlier != later && older != pods_.end() && older->first.lineage == pod->lineage;
  };
  const bool has_turned = count(after, +1);
  return count(before, -1) || has_turned;
}

Millis Lineages::FoundingOf(std::uint32_t lineage) const {
  const auto next = foundings_.upper_bound({lineage, kNever});
  if (next == foundings_.begin()) return 0;
  const auto [newest, founded] = std::prev(next)->first;
  return newest == lineage ? founded : 0;
}

bool Lineages::IsOutdated(const Membership& membership, Millis created) const {
  if (created < FoundingOf(membership.lineage)) return true;
  // Nearly every group has a single incarnation, which this finds without a search.
  if (pods_.empty() || (pods_.begin()->first.lineage == membership.lineage &&
                        pods_.begin()->first.incarnation == membership.incarnation))
    return false;
  const Incarnation* current = CurrentOf(membership.lineage);
  return current != nullptr && *current != membership.incarnation;
}

const Incarnation* Lineages::CurrentOf(std::uint32_t lineage) const {
  const auto newest = pods_.lower_bound({.lineage = lineage, .created = kNever});
  if (newest == pods_.end() || newest->first.lineage != lineage) return nullptr;
  return &newest->first.incarnation;
}

}  // namespace muster
