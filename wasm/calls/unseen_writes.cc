#include "calls/unseen_writes.h"

#include <utility>

namespace muster {
namespace {

constexpr Millis kLongestUnseen = kMinute;
constexpr std::size_t kMostConditions = 256;

}  // namespace

void UnseenWrites::RecordPatch(StatusPatch stamped, std::uint64_t new_version, Millis now) {
  for (Condition& condition : stamped.conditions) stored.Set(std::move(condition));
  if (stamped.nomination) stored.nomination = std::move(stamped.nomination);
  // With a watch that never shows them they would pile up. In doubt, patches are sent whole.
  if (stored.conditions.size() > kMostConditions) {
    stored.conditions.clear();
    in_doubt = true;
  }
  version = new_version;
  expires = now + kLongestUnseen;
}

void UnseenWrites::RecordBinding(Symbol node, Millis now) {
  std::erase_if(stored.conditions, [](const Condition& c) { return c.type == kPodScheduled; });
  bound_to = std::move(node);
  bound_at = now;
  expires = now + kLongestUnseen;
}

void UnseenWrites::RecordDoubt(Millis now) {
  in_doubt = true;
  expires = now + kLongestUnseen;
}

void UnseenWrites::Observe(const Pod& pod) {
  if (pod.bound()) bound_to = {};
  if (version != 0 && pod.version != 0) {
    if (pod.version >= version) stored = {};
  } else {
    std::erase_if(stored.conditions, [&](const Condition& written) {
      return !StatusPatch{.conditions = {written}}.Changes(&pod.status);
    });
    if (stored.nomination == pod.status.nominated_node) stored.nomination.reset();
  }
  if (empty()) expires = kNever;
}

void UnseenWrites::Expire(bool pod_is_watched) {
  if (!pod_is_watched) bound_to = {};
  if (!pod_is_watched || version == 0) stored = {};
  in_doubt = false;
  expires = kNever;
}

PodStatus UnseenWrites::Over(PodStatus status) const {
  if (!bound_to.empty()) {
    // The API server sets this along with the node.
    const StatusPatch scheduled{
        .conditions = {{.type = Symbol(kPodScheduled), .status = Symbol("True")}}};
    scheduled.Stamped(status, bound_at).WriteOver(status);
  }
  stored.WriteOver(status);
  return status;
}

}  // namespace muster
