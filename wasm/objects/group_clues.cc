#include "objects/group_clues.h"

#include <utility>

#include "base/text.h"

namespace muster {
namespace {

using enum GroupSource;

struct Naming {
  GroupSource source = kNone;
  std::string_view name;
  std::string_view pod_group;
  std::string_view replica_key;
};

std::string_view FirstOf(std::string_view one, const auto&... others) {
  if constexpr (sizeof...(others) == 0) return one;
  else return one.empty() ? FirstOf(others...) : one;
}

// Most of YuniKorn's applications are no gangs.
std::string_view YuniKornGang(const GroupClues& clues) {
  if (clues.yunikorn_task_group.empty() && clues.yunikorn_task_groups.empty()) return {};
  return FirstOf(clues.yunikorn_label, clues.yunikorn_annotation, clues.yunikorn_old_label,
                 clues.spark_application);
}

Naming NamedGroup(const GroupClues& clues) {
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
  if (!clues.lightweight.empty()) return {kCoscheduling, clues.lightweight};
  if (!clues.kai.empty()) return {kKai, clues.kai};
  if (const auto name = YuniKornGang(clues); !name.empty()) return {kYuniKorn, name};
  return {};
}

// A Deployment names each ReplicaSet after itself and the hash of the template.
std::string_view DeploymentOf(const GroupClues& clues) {
  std::string_view name = clues.controller.name;
  if (clues.template_hash.empty() || clues.controller.kind != "ReplicaSet" ||
      !name.ends_with(clues.template_hash))
    return {};
  name.remove_suffix(clues.template_hash.size());
  return name.ends_with('-') ? name.substr(0, name.size() - 1) : std::string_view();
}

Naming ImpliedGroup(const GroupClues& clues, std::string_view pod_name) {
  if (const auto key = clues.lws_group_key; !key.empty()) {
    return {kLeaderWorkerSet, FirstOf(clues.lws_name, key), {}, key};
  }
  if (const auto uid = clues.jobset_uid; !uid.empty()) {
    return {kJobSet, FirstOf(clues.jobset_name, uid), {}, uid};
  }
  if (!clues.ray_cluster.empty()) return {kRayCluster, clues.ray_cluster};
  if (!clues.kubeflow_job.empty()) return {kPyTorchJob, clues.kubeflow_job};
  // A rollout replaces a few pods at a time, which could never be a gang of their own.
  if (const auto name = DeploymentOf(clues); !name.empty()) return {kOwner, name};
  if (const auto uid = clues.controller.uid; !uid.empty()) {
    return {kOwner, FirstOf(clues.controller.name, uid), {}, uid};
  }
  return {kPod, pod_name};
}

void SetIncarnation(const GroupClues& clues, Membership& membership) {
  const auto set = [&](std::string_view kind, std::string_view name, std::string_view owner,
                       std::string_view revision) {
    membership.lineage = HashAll(HashOf(kind), HashOf(FirstOf(name, owner)));
    const Symbol& known = membership.key.replica_key;  // Copying is cheaper than interning.
    membership.incarnation.owner = known == owner ? known : Symbol(owner);
    if (!revision.empty()) membership.incarnation.revision = Symbol(revision);
  };
  if (!clues.lws_group_key.empty()) {
    set("LeaderWorkerSet", {}, clues.lws_group_key, clues.lws_revision);
  } else if (!clues.jobset_uid.empty()) {
    set("JobSet", clues.jobset_name, clues.jobset_uid, clues.jobset_attempt);
  } else if (!clues.controller.uid.empty()) {
    set(clues.controller.kind, clues.controller.name, clues.controller.uid, {});
  } else if (membership.key.source == kKueue) {
    // Kueue stands in for an owner: it keeps the pods that succeed until their group is done.
    membership.incarnation.owner = membership.key.name;
  }
}

bool LeadsSet(const GroupClues& clues) {
  return !clues.lws_group_key.empty() && clues.lws_worker_index == "0";
}

// What its operator calls the pod, if that is one that the others are of no use without.
std::string_view LeadingRole(const GroupClues& clues) {
  if (LeadsSet(clues)) return "leader";
  for (const std::string_view name :
       {clues.ray_node_type, clues.kubeflow_replica_type, clues.kubeflow_role, clues.jobset_job}) {
    if (name == kRayHead || name == "leader" || name == "master" || name == "launcher") return name;
  }
  return {};
}

// As the system that names its group has it.
std::string_view StatedRole(const GroupClues& clues, GroupSource source) {
  if (source == kVolcano) return FirstOf(clues.volcano_task_annotation, clues.volcano_task_label);
  if (source == kKai) return clues.kai_subgroup;
  return source == kYuniKorn ? clues.yunikorn_task_group : std::string_view();
}

Interned<Role> RoleOf(const GroupClues& clues, GroupSource source,
                      std::vector<RoleMinimum> minimums) {
  const std::string_view leading = LeadingRole(clues);
  const std::string_view name = FirstOf(StatedRole(clues, source), leading);
  if (name.empty() && minimums.empty()) return {};
  return Interned(Role{Symbol(name), !leading.empty(),
                       Symbol(clues.ray_node_type == kRayHead ? clues.ray_cluster : ""),
                       std::move(minimums)});
}

Maker MakerOf(const GroupClues& clues) {
  if (!clues.lws_group_key.empty()) return LeadsSet(clues) ? Maker::kLeaderOfSet : Maker::kOther;
  if (!clues.jobset_exclusive.empty()) return Maker::kExclusiveJobSet;
  if (!clues.jobset_uid.empty()) return Maker::kJobSet;
  if (clues.ray_node_type == "worker") return Maker::kRayWorker;
  if (clues.kubeflow_role == "worker") return Maker::kMpiWorker;
  return clues.controller.kind == "StatefulSet" ? Maker::kStatefulSet : Maker::kOther;
}

// None if they cannot be read.
std::vector<RoleMinimum> ParseTaskGroups(std::string_view text) {
  json::Reader in(text);
  auto groups = in.List([&](json::Reader& /*list*/) {
    RoleMinimum group;
    in.Object([&](std::string_view key) {
      if (key == "name") group.role = ReadIdentifier(in);
      else if (key == "minMember") group.count = in.Int32(1);
    });
    in.Require(!group.role.empty() && group.count > 0, "minMember");
    return group;
  });
  in.ExpectEnd();
  if (!in.ok()) groups.clear();
  return groups;
}

// An empty count was still written by someone, and must be reported as a bad one.
bool IsPresent(std::string_view clue) { return clue.data() != nullptr; }
Symbol SpeltCount(std::string_view clue) {
  constexpr std::size_t kLongest = 40;
  if (!IsPresent(clue)) return {};
  return clue.size() > kLongest ? Symbol(Shorten(clue, kLongest)) : Symbol(FirstOf(clue, " "));
}

// Returns the minimums of roles that come with the count.
std::vector<RoleMinimum> SetCount(const GroupClues& clues, Membership& membership) {
  const GroupSource source = membership.key.source;
  if (IsPresent(clues.muster_count)) {
    membership.count = SpeltCount(clues.muster_count);
    membership.count_overrides = true;
  } else if (source == kKueue) {
    membership.count = SpeltCount(clues.kueue_count);
    membership.staged = clues.kueue_fast_admission == "true";
  } else if (source == kKoordinator || source == kCoscheduling) {
    membership.count = SpeltCount(IsPresent(clues.koordinator_count) ? clues.koordinator_count
                                                                     : clues.lightweight_count);
  } else if (source == kYuniKorn) {
    membership.staged = clues.spark_role == "driver" && !clues.is_bound;
    if (clues.yunikorn_task_groups.empty()) return {};
    auto groups = ParseTaskGroups(clues.yunikorn_task_groups);
    membership.count = groups.empty() ? Symbol(kTaskGroups) : Symbol(Concat(SumOf(groups)));
    return groups;
  }
  return {};
}

}  // namespace

std::string_view* GroupClues::Label(std::string_view key) {
  if (key == "muster.sched/group") return &muster_group;
  if (key == "kueue.x-k8s.io/pod-group-name") return &kueue_label;
  if (key == "scheduling.x-k8s.io/pod-group") return &coscheduling;
  if (key == "pod-group.scheduling.sigs.k8s.io") return &old_coscheduling;
  if (key == "pod-group.scheduling.sigs.k8s.io/name") return &lightweight;
  if (key == "pod-group.scheduling.sigs.k8s.io/min-available") return &lightweight_count;
  if (key == "volcano.sh/task-spec") return &volcano_task_label;
  if (key == "kai.scheduler/subgroup-name") return &kai_subgroup;
  if (key == "yunikorn.apache.org/app-id") return &yunikorn_label;
  if (key == "applicationId") return &yunikorn_old_label;
  if (key == "spark-app-selector") return &spark_application;
  if (key == "spark-role") return &spark_role;
  if (key == "leaderworkerset.sigs.k8s.io/name") return &lws_name;
  if (key == "leaderworkerset.sigs.k8s.io/group-key") return &lws_group_key;
  if (key == "leaderworkerset.sigs.k8s.io/template-revision-hash") return &lws_revision;
  if (key == "jobset.sigs.k8s.io/jobset-name") return &jobset_name;
  if (key == "jobset.sigs.k8s.io/jobset-uid") return &jobset_uid;
  if (key == "jobset.sigs.k8s.io/restart-attempt") return &jobset_attempt;
  if (key == "jobset.sigs.k8s.io/replicatedjob-name") return &jobset_job;
  if (key == "ray.io/cluster") return &ray_cluster;
  if (key == "ray.io/node-type") return &ray_node_type;
  if (key == "training.kubeflow.org/job-name") return &kubeflow_job;
  if (key == "training.kubeflow.org/job-role") return &kubeflow_role;
  if (key == "training.kubeflow.org/replica-type") return &kubeflow_replica_type;
  if (key == "pod-template-hash") return &template_hash;
  return nullptr;
}

std::string_view* GroupClues::Annotation(std::string_view key) {
  if (key == "muster.sched/min-count") return &muster_count;
  if (key == "kueue.x-k8s.io/pod-group-name") return &kueue_annotation;
  if (key == "kueue.x-k8s.io/pod-group-total-count") return &kueue_count;
  if (key == "kueue.x-k8s.io/pod-group-fast-admission") return &kueue_fast_admission;
  if (key == "scheduling.k8s.io/group-name") return &volcano;
  if (key == "volcano.sh/task-spec") return &volcano_task_annotation;
  if (key == "gang.scheduling.koordinator.sh/name") return &koordinator;
  if (key == "gang.scheduling.koordinator.sh/min-available") return &koordinator_count;
  if (key == "pod-group-name") return &kai;
  if (key == "yunikorn.apache.org/app-id") return &yunikorn_annotation;
  if (key == "yunikorn.apache.org/task-group-name") return &yunikorn_task_group;
  if (key == kTaskGroups) return &yunikorn_task_groups;
  if (key == "alpha.jobset.sigs.k8s.io/exclusive-topology") return &jobset_exclusive;
  return nullptr;
}

void GroupClues::ReadWorkloadRef(json::Reader& in) {
  in.Object([&](std::string_view key) {
    if (key == "name") workload = in.String();
    else if (key == "podGroup") workload_pod_group = in.String();
    else if (key == "podGroupReplicaKey") workload_replica_key = in.String();
  });
}

void GroupClues::ReadSchedulingGroup(json::Reader& in) {
  in.Member("podGroupName", [&] { scheduling_group = in.String(); });
}

Membership GroupClues::Resolve(const Symbol& ns, const Symbol& pod_name) const {
  // KubeRay copies it from the head's template, once the cluster is gone.
  if (ray_node_type == "redis-cleanup") return {};
  Naming naming = NamedGroup(*this);
  if (naming.source == kNone) {
    if (!IsPresent(muster_count))
      return {.role = ray_node_type == kRayHead ? RoleOf(*this, kNone, {}) : Interned<Role>()};
    naming = ImpliedGroup(*this, pod_name);
  }
  Membership membership{.key = {ns, Symbol(naming.name), naming.source, Symbol(naming.pod_group),
                                Symbol(naming.replica_key)},
                        .maker = MakerOf(*this)};
  SetIncarnation(*this, membership);
  membership.role = RoleOf(*this, naming.source, SetCount(*this, membership));
  return membership;
}

}  // namespace muster
