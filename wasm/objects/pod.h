#pragma once

#include <cstdint>
#include <optional>

#include "base/enum_names.h"
#include "base/symbol.h"
#include "base/time.h"
#include "kube/labels.h"
#include "objects/constraints.h"
#include "objects/demand.h"
#include "objects/membership.h"
#include "objects/placement_clues.h"
#include "objects/queue_terms.h"
#include "objects/status.h"
#include "objects/volumes.h"
#include "protocol/pod_ref.h"

namespace muster {

enum class Phase : std::uint8_t { kPending, kRunning, kSucceeded, kFailed, kUnknown };
constexpr auto EnumNames(Phase) {
  return Names("Pending", "Running", "Succeeded", "Failed", "Unknown");
}

// Muster's last answer to the scheduler about a pod, if that is newer than the pod's PodScheduled
// condition.
enum class Answer : std::uint8_t { kNone, kAdmitted, kRefused };
constexpr auto EnumNames(Answer) { return Names("none", "admitted", "refused"); }

// What a pod asks for. Pods that ask for the same share it.
struct Shape {
  Interned<Demand> demand;
  Interned<Constraints> constraints;  // Once the pod is bound, at most whom it repels.

  [[nodiscard]] std::uint32_t hash() const { return HashAll(demand, constraints); }
  bool operator==(const Shape&) const = default;
};

// The fields of a pod that Muster uses. A pod is read once, and every component shares this.
struct Pod {
  PodRef ref;
  Symbol node;
  Symbol scheduler_name;
  Symbol kueue_group;
  std::uint64_t version = 0;
  Millis created = 0;
  Millis gone_by = 0;  // The end of its grace period, if it is terminating.
  Shape shape;
  Interned<ClaimNames> volume_claims;  // None once the pod is bound.
  PodStatus status;
  Membership membership;
  Interned<QueueTerms> terms;
  std::optional<Interned<Labels>> labels;  // Only preemption and direct binding need them.
  Rank rank;
  std::int32_t priority = 0;
  Phase phase = Phase::kPending;
  bool gated = false;
  bool terminating = false;
  bool has_kueue_finalizer = false;
  bool is_marked = false;  // As a victim of ours, by its DisruptionTarget.

  // Muster's own notes, which outlast updates from the watch.
  Symbol assumed_node;
  Symbol promised_node;  // The target of a binding that the host has queued.
  std::uint32_t last_listing = 0;
  Answer answer = Answer::kNone;
  bool is_chosen = false;  // As a victim, which it may not show yet.

  [[nodiscard]] bool bound() const { return !node.empty(); }
  [[nodiscard]] bool finished() const {
    return phase == Phase::kSucceeded || phase == Phase::kFailed;
  }
  [[nodiscard]] bool IsLeaving() const { return terminating || is_marked || is_chosen; }
  // The node on which the pod counts as load, if any.
  [[nodiscard]] const Symbol& OccupiedNode() const {
    return finished() ? kNoSymbol : bound() ? node : assumed_node;
  }
  // The node on which it takes room: that, or else the one that it is promised to.
  [[nodiscard]] const Symbol& TakenNode() const {
    return finished() || bound() || !assumed_node.empty() ? OccupiedNode() : promised_node;
  }
  [[nodiscard]] const Demand& demand() const { return *shape.demand; }
  [[nodiscard]] const Constraints& constraints() const { return *shape.constraints; }
  [[nodiscard]] const Condition* Scheduled() const {
    return FindCondition(status.conditions, kPodScheduled);
  }
  // When it got its node, in whole seconds, or else when it was created.
  [[nodiscard]] Millis Started() const {
    const Condition* scheduled = Scheduled();
    const bool tells = scheduled != nullptr && scheduled->status == "True";
    return std::max(tells ? scheduled->last_transition : 0, created);
  }
  // The key of its job, for hosts and people.
  [[nodiscard]] GroupKey ShownJob() const {
    return membership.key.empty() ? GroupKey{ref.name.ns, ref.name.name}.Shown() : membership.key;
  }
};

// The pod that an operation is about: a reference, and the pod itself if it was given whole.
struct PodArgument {
  PodRef ref;
  std::optional<Pod> whole;

  // The stored record, or else the pod that came with the operation.
  [[nodiscard]] const Pod* BestKnown(const Pod* stored) const {
    return stored != nullptr || !whole ? stored : &*whole;
  }
};

}  // namespace muster
