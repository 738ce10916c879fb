#include "objects/membership.h"

#include "base/text.h"

namespace muster {
namespace {

struct Naming {
  GroupSource source = GroupSource::kNone;
  std::string_view name;
  std::string_view pod_group;
  std::string_view replica_key;
};

std::string_view FirstOf(std::string_view one, std::string_view other) {
  return one.empty() ? other : one;
}

Naming NamedGroup(const GroupClues& clues) {
  using enum GroupSource;
  if (!clues.muster_group.empty()) return {kMuster, clues.muster_group};
  if (!clues.workload.empty()) {
    return {kWorkloadRef, clues.workload, clues.workload_pod_group, clues.workload_replica_key};
  }
  if (!clues.scheduling_group.empty()) return {kSchedulingGroup, clues.scheduling_group};
  if (!clues.KueueGroup().empty()) return {kKueue, clues.KueueGroup()};
  if (const auto name = FirstOf(clues.coscheduling, clues.old_coscheduling); !name.empty()) {
    return {kCoscheduling, name};
  }
  if (!clues.volcano.empty()) return {kVolcano, clues.volcano};
  if (!clues.koordinator.empty()) return {kKoordinator, clues.koordinator};
  return {};
}

// The replica key holds what is unique, so that a workload made again is a new group.
Naming ImpliedGroup(const GroupClues& clues, std::string_view pod_name) {
  using enum GroupSource;
  if (const auto key = clues.lws_group_key; !key.empty()) {
    return {kLeaderWorkerSet, FirstOf(clues.lws_name, key), {}, key};
  }
  if (const auto uid = clues.jobset_uid; !uid.empty()) {
    return {kJobSet, FirstOf(clues.jobset_name, uid), {}, uid};
  }
  if (!clues.ray_cluster.empty()) return {kRayCluster, clues.ray_cluster};
  if (!clues.pytorch_job.empty()) return {kPyTorchJob, clues.pytorch_job};
  if (const auto uid = clues.controller.uid; !uid.empty()) {
    return {kOwner, FirstOf(clues.controller.name, uid), {}, uid};
  }
  return {kPod, pod_name};
}

// An empty count was still written by someone, and must be reported as a bad one.
bool IsPresent(std::string_view clue) { return clue.data() != nullptr; }
Symbol SpeltCount(std::string_view clue) {
  return IsPresent(clue) ? Symbol(FirstOf(Shorten(clue, 40), " ")) : Symbol();
}

}  // namespace

std::string_view* GroupClues::Label(std::string_view key) {
  if (key == "muster.sched/group") return &muster_group;
  if (key == "kueue.x-k8s.io/pod-group-name") return &kueue_label;
  if (key == "scheduling.x-k8s.io/pod-group") return &coscheduling;
  if (key == "pod-group.scheduling.sigs.k8s.io") return &old_coscheduling;
  if (key == "leaderworkerset.sigs.k8s.io/name") return &lws_name;
  if (key == "leaderworkerset.sigs.k8s.io/group-key") return &lws_group_key;
  if (key == "jobset.sigs.k8s.io/jobset-name") return &jobset_name;
  if (key == "jobset.sigs.k8s.io/jobset-uid") return &jobset_uid;
  if (key == "ray.io/cluster") return &ray_cluster;
  if (key == "training.kubeflow.org/job-name") return &pytorch_job;
  return nullptr;
}

std::string_view* GroupClues::Annotation(std::string_view key) {
  if (key == "muster.sched/min-count") return &muster_count;
  if (key == "kueue.x-k8s.io/pod-group-name") return &kueue_annotation;
  if (key == "kueue.x-k8s.io/pod-group-total-count") return &kueue_count;
  if (key == "kueue.x-k8s.io/pod-group-fast-admission") return &kueue_fast_admission;
  if (key == "scheduling.k8s.io/group-name") return &volcano;
  if (key == "gang.scheduling.koordinator.sh/name") return &koordinator;
  if (key == "gang.scheduling.koordinator.sh/min-available") return &koordinator_count;
  return nullptr;
}

Membership GroupClues::Resolve(const Symbol& ns, const Symbol& pod_name) const {
  Naming naming = NamedGroup(*this);
  if (naming.source == GroupSource::kNone) {
    if (!IsPresent(muster_count)) return {};
    naming = ImpliedGroup(*this, pod_name);
  }
  Membership membership{
      .key = {ns, Symbol(naming.name), naming.source, Symbol(naming.pod_group),
              Symbol(naming.replica_key)},
      .owner = Symbol(FirstOf(jobset_uid, controller.uid)),
  };
  if (IsPresent(muster_count)) {
    membership.count = SpeltCount(muster_count);
    membership.count_overrides = true;
  } else if (naming.source == GroupSource::kKueue) {
    membership.count = SpeltCount(kueue_count);
    membership.staged = kueue_fast_admission == "true";
  } else if (naming.source == GroupSource::kKoordinator ||
             naming.source == GroupSource::kCoscheduling) {
    membership.count = SpeltCount(koordinator_count);
  }
  return membership;
}

}  // namespace muster
