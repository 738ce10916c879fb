#pragma once

#include <compare>
#include <cstdint>
#include <string>

#include "base/enum_names.h"
#include "base/interned.h"
#include "base/symbol.h"
#include "base/text.h"
#include "protocol/codec.h"

namespace muster {

// The ways in which a pod names its group, in order of precedence.
enum class GroupSource : std::uint8_t {
  kNone,
  kMuster,
  kWorkloadRef,
  kSchedulingGroup,
  kKueue,
  kCoscheduling,
  kVolcano,
  kKoordinator,
  kKai,
  kYuniKorn,
  // From here on, only for a pod with `muster.sched/min-count`.
  kLeaderWorkerSet,
  kJobSet,
  kRayCluster,
  kPyTorchJob,
  kOwner,
  kPod,  // The pod stands alone. If it has a count, that is reported on it as a fault.
};

constexpr auto EnumNames(GroupSource) {
  return Names("", "muster", "workloadRef", "schedulingGroup", "kueue", "coscheduling", "volcano",
               "koordinator", "kai", "yuniKorn", "leaderWorkerSet", "jobSet", "rayCluster",
               "pyTorchJob", "owner", "pod");
}

struct GroupKey {
  Symbol ns;
  Symbol name;
  GroupSource source = GroupSource::kNone;
  Symbol pod_group;
  Symbol replica_key;

  bool operator==(const GroupKey&) const = default;
  std::strong_ordering operator<=>(const GroupKey&) const = default;
  [[nodiscard]] std::uint32_t hash() const { return HashAll(ns, name, pod_group, replica_key); }
  [[nodiscard]] bool empty() const { return source == GroupSource::kNone; }
  // Inside the module, the job of a pod that is in no group has a key that is empty().
  [[nodiscard]] GroupKey Shown() const {
    return empty() && !name.empty() ? GroupKey{ns, name, GroupSource::kPod} : *this;
  }
  // For people; two groups may share one.
  [[nodiscard]] std::string DisplayName() const {
    std::string text = Concat(ns, "/", name);
    if (source != GroupSource::kWorkloadRef) return text;
    return Concat(text, "-", pod_group, replica_key.empty() ? "" : "-", replica_key);
  }

  void Fields(this auto& self, auto&& field) {
    field("source", self.source);
    field("namespace", self.ns);
    field("name", self.name);
    field("podGroup", self.pod_group, protocol::kIfSet);
    field("replicaKey", self.replica_key, protocol::kIfSet);
  }
};

}  // namespace muster
