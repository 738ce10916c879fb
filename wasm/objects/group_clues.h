#pragma once

#include <string_view>

#include "json/reader.h"
#include "kube/fields.h"
#include "objects/membership.h"

namespace muster {

// It also stands in for the count of a pod on which it cannot be read.
inline constexpr std::string_view kTaskGroups = "yunikorn.apache.org/task-groups";
inline constexpr std::string_view kRayHead = "head";

// Gathers the labels, annotations and fields that can name a group, and picks among them.
struct GroupClues {
  std::string_view muster_group, muster_count;
  std::string_view workload, workload_pod_group, workload_replica_key;
  std::string_view scheduling_group;
  std::string_view kueue_label, kueue_annotation, kueue_count, kueue_fast_admission;
  std::string_view coscheduling, old_coscheduling, lightweight, lightweight_count;
  std::string_view volcano, volcano_task_label, volcano_task_annotation;
  std::string_view koordinator, koordinator_count;
  std::string_view kai, kai_subgroup;
  std::string_view yunikorn_label, yunikorn_annotation, yunikorn_old_label;
  std::string_view yunikorn_task_group, yunikorn_task_groups;
  std::string_view spark_application, spark_role;
  std::string_view lws_name, lws_group_key, lws_revision, lws_worker_index;
  std::string_view jobset_name, jobset_uid, jobset_attempt, jobset_job, jobset_exclusive;
  std::string_view ray_cluster, ray_node_type;
  std::string_view kubeflow_job, kubeflow_role, kubeflow_replica_type;
  std::string_view template_hash;
  Controller controller;
  bool is_bound = false;

  // Where the value of this label or annotation belongs, or null if it is of no interest.
  std::string_view* Label(std::string_view key);
  std::string_view* Annotation(std::string_view key);
  // Returns whether that member of a pod's spec names a group, and so has been read.
  bool ReadSpec(json::Reader& in, std::string_view key) {
    if (key == "workloadRef") ReadWorkloadRef(in);
    else if (key == "schedulingGroup") ReadSchedulingGroup(in);
    else return false;
    return true;
  }

  [[nodiscard]] std::string_view KueueGroup() const {
    return kueue_annotation.empty() ? kueue_label : kueue_annotation;
  }
  [[nodiscard]] Membership Resolve(const Symbol& ns, const Symbol& pod_name) const;

 private:
  void ReadWorkloadRef(json::Reader& in);
  void ReadSchedulingGroup(json::Reader& in);
};

}  // namespace muster
