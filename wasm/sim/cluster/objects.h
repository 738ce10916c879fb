// The model's Kubernetes objects, reduced to what scheduling depends on.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "objects/pod.h"
#include "protocol/api_resource.h"

namespace muster::sim {

inline constexpr std::int32_t kMostPods = 500'000;
inline constexpr Amount kUsualPods = 110;  // Of a node.

inline constexpr std::string_view kTemplateHash = "pod-template-hash";

// The part of a pod that never changes, which a workload's pods share.
struct PodSpec {
  Symbol priority_class;
  bool gated = false;
  bool never_preempts = false;
  Millis grace = 30 * kSecond;
  Symbol json;                     // An object with the members that are written back.
  Symbol volumes;                  // As JSON, if one of them is a claim. The model has no storage.
  std::vector<Symbol> unmodelled;  // The fields that would bear on where it goes.
};

struct Owner {
  Symbol api_version;
  Symbol kind;
  Symbol name;
  Symbol uid;
};

struct Metadata {
  ObjectName name;
  Symbol generate_name;
  Symbol uid;
  std::uint64_t version = 0;
  Millis created = 0;
  Millis deleted = 0;  // When the grace period ends, or 0.
  Labels labels;
  Labels annotations;
  Owner controller;
};

// Which of the model's workloads keeps a pod, and as what.
struct Origin {
  Symbol kind;      // With its API group.
  Symbol workload;  // Empty for none.
  Symbol set;
  Symbol revision;
  std::int32_t slot = 0;
  std::int32_t unseen_successes = 0;  // Of siblings, which only their Job's status tells of.
};

struct Pod {
  Metadata meta;
  std::shared_ptr<const PodSpec> spec;
  Symbol scheduler;
  std::optional<std::int32_t> priority;
  Symbol node;
  Phase phase = Phase::kPending;
  PodStatus status;
  Symbol resize;  // An object with the members of its status that tell of a resize, or empty.
  Origin origin;

  // As the module reads them.
  Shape shape;
  GroupKey group;
  std::int32_t minimum = 0;  // 0 unless the pod itself states a valid one.
  Symbol required_topology;
  Interned<QueueTerms> terms;

  [[nodiscard]] bool bound() const { return !node.empty(); }
  [[nodiscard]] bool finished() const {
    return phase == Phase::kSucceeded || phase == Phase::kFailed;
  }
  [[nodiscard]] bool terminating() const { return meta.deleted != 0; }
  [[nodiscard]] bool waiting() const { return !bound() && !finished() && !terminating(); }
  [[nodiscard]] bool takes_room() const { return bound() && !finished(); }

  [[nodiscard]] bool runs() const { return takes_room() && !terminating(); }
  // As the module names it to a host.
  [[nodiscard]] GroupKey Job() const {
    return group.empty() ? GroupKey{meta.name.ns, meta.name.name}.Shown() : group;
  }

  // A Deployment names each ReplicaSet after itself and the hash of the template.
  [[nodiscard]] std::string_view Deployment() const {
    const std::string_view owner = meta.controller.name;
    const Symbol* hash =
        meta.controller.kind == "ReplicaSet" ? meta.labels.Find(kTemplateHash) : nullptr;
    if (hash == nullptr || !owner.ends_with(Concat("-", *hash))) return {};
    return owner.substr(0, owner.size() - hash->view().size() - 1);
  }

  // The name under which people know the pod and its siblings.
  [[nodiscard]] std::string Family() const {
    if (!group.empty()) return group.DisplayName();
    const Symbol& owner = origin.workload.empty() ? meta.controller.name : origin.workload;
    return ObjectName{meta.name.ns, owner.empty() ? meta.name.name : owner}.ToString();
  }
};

struct Node : muster::Node {
  std::uint64_t version = 0;
  Symbol load;  // The value of Muster's load annotation.
};

struct PriorityClass {
  Symbol name;
  std::int32_t value = 0;
  bool is_default = false;
  bool never_preempts = false;
};

struct BudgetStatus {
  std::int32_t desired_healthy = 0;
  std::int32_t disruptions_allowed = 0;

  bool operator==(const BudgetStatus&) const = default;
};

// A PodGroup, a Workload, a Job or a PodDisruptionBudget.
struct GroupDocument {
  ApiResource resource{};
  Symbol api_version;
  Metadata meta;
  std::string spec = "{}";
  std::int32_t succeeded = 0;  // Of a Job's pods.
  std::optional<BudgetStatus> budget_status;
};

}  // namespace muster::sim
