#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/enum_names.h"
#include "base/symbol.h"
#include "kube/fields.h"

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
  // From here on, only for a pod with `muster.sched/min-count`.
  kLeaderWorkerSet,
  kJobSet,
  kRayCluster,
  kPyTorchJob,
  kOwner,
  kPod,  // A count with no group. The pod stands alone, so that the fault can be reported on it.
};

constexpr auto EnumNames(GroupSource) {
  return Names("", "muster", "workloadRef", "schedulingGroup", "kueue", "coscheduling", "volcano",
               "koordinator", "leaderWorkerSet", "jobSet", "rayCluster", "pyTorchJob", "owner",
               "pod");
}

struct GroupKey {
  Symbol ns;
  Symbol name;
  GroupSource source = GroupSource::kNone;
  Symbol pod_group;
  Symbol replica_key;

  bool operator==(const GroupKey&) const = default;
  std::strong_ordering operator<=>(const GroupKey&) const = default;
  [[nodiscard]] bool empty() const { return source == GroupSource::kNone; }
  // For people; two groups may share one.
  [[nodiscard]] std::string DisplayName() const;
};

// What a pod itself says about its group.
struct Membership {
  GroupKey key;
  // The workload that made the pod. Its succeeded pods count toward the minimum.
  Symbol owner;
  // The minimum as the pod spells it, and whether that is Muster's annotation, which overrides.
  Symbol count;
  bool count_overrides = false;
  // Kueue creates such a group in stages, so it is no gang.
  bool staged = false;

  bool operator==(const Membership&) const = default;
};

// Gathers the labels, annotations and fields that can name a group, and picks among them.
struct GroupClues {
  std::string_view muster_group, muster_count;
  std::string_view workload, workload_pod_group, workload_replica_key;
  std::string_view scheduling_group;
  std::string_view kueue_label, kueue_annotation, kueue_count, kueue_fast_admission;
  std::string_view coscheduling, old_coscheduling;
  std::string_view volcano;
  std::string_view koordinator, koordinator_count;
  std::string_view lws_name, lws_group_key;
  std::string_view jobset_name, jobset_uid;
  std::string_view ray_cluster;
  std::string_view pytorch_job;
  Controller controller;

  // Where the value of this label or annotation belongs, or null if it is of no interest.
  std::string_view* Label(std::string_view key);
  std::string_view* Annotation(std::string_view key);

  [[nodiscard]] std::string_view KueueGroup() const {
    return kueue_annotation.empty() ? kueue_label : kueue_annotation;
  }
  [[nodiscard]] Membership Resolve(const Symbol& ns, const Symbol& pod_name) const;
};

}  // namespace muster
