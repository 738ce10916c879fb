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

// A map of a few entries, in the order in which they were added.
template <typename Value>
struct SmallMap {
  std::vector<std::pair<Symbol, Value>> entries;

  bool operator==(const SmallMap&) const = default;

  Value& operator[](const Symbol& key) {
    for (auto& [name, value] : entries) {
      if (name == key) return value;
    }
    return entries.emplace_back(key, Value()).second;
  }

  // So that no result depends on the order of the keys in the input. Of two alike, the last counts.
  void Sort() {
    std::map<Symbol, Value> sorted;
    for (auto& [key, value] : entries) sorted[key] = std::move(value);
    entries.assign(sorted.begin(), sorted.end());
  }

  // Null if the key is absent.
  [[nodiscard]] const Value* Find(const auto& key) const {
    for (const auto& [name, value] : entries) {
      if (name == key) return &value;
    }
    return nullptr;
  }

  [[nodiscard]] Value Get(const auto& key) const {
    const Value* value = Find(key);
    return value != nullptr ? *value : Value();
  }
};

using Labels = SmallMap<Symbol>;

// By resource name: millicores of CPU, and whole units of everything else.
using Amounts = SmallMap<std::uint64_t>;

inline void operator+=(Amounts& total, const Amounts& more) {
  for (const auto& [name, amount] : more.entries) total[name] += amount;
}
inline void operator-=(Amounts& total, const Amounts& less) {
  for (const auto& [name, amount] : less.entries) total[name] -= amount;
}

enum class Operator : std::uint8_t { kIn, kNotIn, kExists, kDoesNotExist, kGt, kLt };
constexpr auto EnumNames(Operator) {
  return Names("In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt");
}

struct Requirement {
  Symbol key;
  Operator op = Operator::kIn;
  std::vector<Symbol> values;
  bool on_name = false;  // It is about the node's name, not one of its labels.
};
using AffinityTerm = std::vector<Requirement>;

enum class Effect : std::uint8_t { kAny, kNoSchedule, kPreferNoSchedule, kNoExecute };
constexpr auto EnumNames(Effect) {
  return Names("", "NoSchedule", "PreferNoSchedule", "NoExecute");
}

struct Taint {
  Symbol key;
  Symbol value;
  Effect effect = Effect::kAny;

  bool operator==(const Taint&) const = default;
};

struct Toleration {
  Taint taint;
  bool any_value = false;
};

// The part of a pod's spec that never changes, which a workload's pods share.
struct PodSpec {
  Amounts requests;  // With one of "pods".
  Labels node_selector;
  std::optional<std::vector<AffinityTerm>> node_affinity;  // One term must match.
  std::vector<Toleration> tolerations;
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
  GroupKey group;
  std::int32_t minimum = 0;  // 0 unless the pod itself states a valid one.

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

struct Node {
  // All that decides which pods it takes.
  struct Offer {
    Labels labels;
    Amounts allocatable;
    std::vector<Taint> taints;
    bool cordoned = false;

    bool operator==(const Offer&) const = default;
  };

  Symbol name;
  std::uint64_t version = 0;
  Offer offer;
  Amounts capacity;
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

// A PodGroup or a Workload. Only the module looks into its spec.
struct GroupDocument {
  ApiResource resource{};
  Symbol api_version;
  Metadata meta;
  std::string spec = "{}";
};

}  // namespace muster::sim
