// What Kubernetes' controllers and the operators make of their objects, in terms common to all.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/error.h"
#include "sim/cluster/objects.h"

namespace muster::sim {

// So many pods of a stage must have run, or with `succeeded` have ended well.
struct Prerequisite {
  Symbol stage;
  std::int64_t pods = 0;
  bool succeeded = false;
};

// How the pods of an earlier template are replaced.
struct Rollout {
  std::int32_t surge = 0;
  std::int32_t unavailable = 1;
};

// The pods that one owner makes from one template. Each has a slot, from `first_slot` on.
struct PodSet {
  enum class Order : std::uint8_t { kAllAtOnce, kFirstAlone, kOneByOne };

  Owner owner;  // The workload or an object that it makes. The UID is left to the model.
  Pod pattern;
  Symbol revision;  // A hash of the template.
  Labels selector;  // What tells its pods from the owner's others.

  std::int32_t replicas = 1;  // How many run at once.
  // A pod that succeeds is not replaced. Without `completions`, no other is after that.
  bool ends = false;
  std::optional<std::int32_t> completions;
  std::optional<Rollout> rollout;
  Order order = Order::kAllAtOnce;

  // Names are PREFIX-SLOT if they are stable, and otherwise each pod takes the next number.
  Symbol prefix;
  bool has_stable_names = false;
  std::int32_t first_slot = 0;
  std::function<void(Metadata&, std::int32_t slot)> mark;  // Adds what depends on the slot.

  Symbol stage;
  std::vector<Prerequisite> after;
  bool after_any = false;  // One prerequisite is enough.
  // When a pod is lost, those of all sets with the same value are made again.
  Symbol shares_fate;

  [[nodiscard]] std::int32_t AtOnce() const {
    return std::min(replicas, completions.value_or(replicas));
  }
  // No two sets of a workload have the same.
  [[nodiscard]] Symbol Id() const {
    std::string id(prefix);
    for (const auto& [key, value] : selector) id += Concat("/", value);
    return Symbol(id);
  }
  [[nodiscard]] bool IsJob() const {
    return owner.kind == "Job" && owner.api_version == "batch/v1";
  }

  void Label(std::string_view key, std::string_view value) {
    pattern.meta.labels.Set(Symbol(key), Symbol(value));
  }
  void Annotate(std::string_view key, std::string_view value) {
    pattern.meta.annotations.Set(Symbol(key), Symbol(value));
  }
  void SelectBy(std::string_view key, std::string_view value) {
    Label(key, value);
    selector.Set(Symbol(key), Symbol(value));
  }
};

struct Parts {
  std::vector<PodSet> sets;
  std::optional<GroupDocument> pod_group;
  std::vector<std::string> remarks;
};

struct Workload {
  Symbol api_version;
  Symbol kind;
  Metadata meta;
  bool is_listed = false;  // It is from a cluster, and so it may have its pods already.
  bool is_suspended = false;
  bool has_ended = false;
  std::int32_t succeeded = 0;        // Of a Job's pods, by its status.
  std::vector<ApiResource> sources;  // What the module must watch to hear of its parts.
  // For when it has its name and its UID.
  std::function<Result<Parts>(const Workload&)> make;

  [[nodiscard]] Owner AsOwner() const { return {api_version, kind, meta.name.name}; }
};

}  // namespace muster::sim
