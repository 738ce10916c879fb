#pragma once

#include <string_view>

#include "base/symbol.h"
#include "kube/fields.h"
#include "objects/topology_request.h"
#include "protocol/group_key.h"

namespace muster {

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
  TopologyRequest topology;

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
