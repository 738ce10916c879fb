#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "objects/status.h"
#include "protocol/calls.h"

namespace muster {

// A change to a pod's status, as a caller wants it.
struct StatusPatch {
  static constexpr std::size_t kMaxConditions = 64;

  std::vector<Condition> conditions;  // At most one of each type.
  std::optional<Symbol> nomination;   // Absent leaves it, and empty clears it.
  // A new value for an annotation. The scheduler retries a pod whose annotations change, but not
  // one whose status does.
  Symbol requeue;
  bool is_urgent = false;  // It stands in line with the bindings.

  // Adds a condition, or replaces the one of its type.
  void Set(Condition condition);
  // Takes over whatever `older` says and this patch does not.
  void Absorb(StatusPatch older);
  // Removes what would be wrong on a bound pod: a failure to schedule, and a nomination. Returns
  // whether there was any.
  bool DropScheduling();

  // Whether it would alter `status`, which is null if it is not known.
  [[nodiscard]] bool Changes(const PodStatus* status) const;
  // Its conditions as they will be stored: the transition time moves only with the status.
  [[nodiscard]] StatusPatch Stamped(const PodStatus& status, Millis now) const;
  // Stores its fields as they are.
  void WriteOver(PodStatus& status) const;
};

// The strategic merge patch that applies a stamped patch to `base`, naming only what differs. With
// no base, every field is named. The UID makes the server refuse it for another pod of that name.
std::string PatchBody(const Symbol& uid, const StatusPatch& stamped, const PodStatus* base);

}  // namespace muster
