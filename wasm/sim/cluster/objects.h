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

// The part of a pod that never changes, which a workload's pods share.
struct PodSpec {
  Symbol priority_class;
  bool gated = false;
  Symbol json;  // An object with the members that are written back.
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

struct Pod {
  Metadata meta;
  std::shared_ptr<const PodSpec> spec;
  Symbol scheduler;
  std::optional<std::int32_t> priority;
  Symbol node;
  Phase phase = Phase::kPending;
  PodStatus status;
  Symbol resize;  // An object with the members of its status that tell of a resize, or empty.

  // As the module reads them.
  Shape shape;
  GroupKey group;
  std::int32_t minimum = 0;  // 0 unless the pod itself states a valid one.
  Symbol required_topology;

  [[nodiscard]] bool bound() const { return !node.empty(); }
  [[nodiscard]] bool finished() const {
    return phase == Phase::kSucceeded || phase == Phase::kFailed;
  }
  [[nodiscard]] bool terminating() const { return meta.deleted != 0; }
  [[nodiscard]] bool waiting() const { return !bound() && !finished() && !terminating(); }
  [[nodiscard]] bool takes_room() const { return bound() && !finished(); }

  // The name under which people know the pod and its siblings.
  [[nodiscard]] std::string Family() const {
    if (!group.empty()) return group.DisplayName();
    if (meta.controller.name.empty()) return meta.name.ToString();
    return ObjectName{meta.name.ns, meta.controller.name}.ToString();
  }
};

struct Node : muster::Node {
  std::uint64_t version = 0;
  Symbol load;  // The value of Muster's load annotation.
};

// A Job, a Deployment, a ReplicaSet or a StatefulSet.
struct Workload {
  Symbol api_version;
  Symbol kind;
  Metadata meta;
  Pod pattern;
  std::int32_t replicas = 1;  // How many pods run at once.
  std::optional<std::int32_t> completions;
};

struct PriorityClass {
  Symbol name;
  std::int32_t value = 0;
  bool is_default = false;
};

// A PodGroup, a Workload or a Job. Only the module looks into its spec.
struct GroupDocument {
  ApiResource resource{};
  Symbol api_version;
  Metadata meta;
  std::string spec = "{}";
  std::int32_t succeeded = 0;  // Of a Job's pods.
};

}  // namespace muster::sim
