#pragma once

#include <cstdint>

#include "calls/status_patch.h"
#include "objects/pod.h"

namespace muster {

// Our own writes to one pod that the watch has not shown yet. Without them, "nominate" and then
// "clear" would compare the second call with a stale pod, and skip it.
struct UnseenWrites {
  StatusPatch stored;
  std::uint64_t version = 0;  // The pod's after the last patch, or 0 if the reply did not tell.
  Symbol bound_to;
  Millis bound_at = 0;
  bool in_doubt = false;  // A patch may or may not have been stored.
  Millis expires = kNever;

  void RecordPatch(StatusPatch stamped, std::uint64_t new_version, Millis now);
  void RecordBinding(Symbol node, Millis now);
  void RecordDoubt(Millis now);

  // Forgets what `pod`, fresh from the watch, shows or supersedes.
  void Observe(const Pod& pod);
  // Forgets what no event can be relied on to confirm.
  void Expire(bool pod_is_watched);

  [[nodiscard]] PodStatus Over(PodStatus status) const;
  [[nodiscard]] bool empty() const {
    return !stored.Changes(nullptr) && bound_to.empty() && !in_doubt;
  }
};

}  // namespace muster
