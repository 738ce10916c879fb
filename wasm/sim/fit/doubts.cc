#include "sim/fit/doubts.h"

#include <algorithm>

#include "objects/volumes.h"

namespace muster::sim {
namespace {

// The module knows which rules about other pods it can follow, and a wish keeps no pod out.
bool IsUnchecked(std::string_view field, const Pod& pod) {
  if (field.starts_with("spec.volumes") || field.contains(".preferred")) return false;
  const bool is_about_pods =
      field.starts_with("spec.affinity.pod") || field == "spec.topologySpreadConstraints";
  if (!is_about_pods) return true;
  // Its own terms may select other jobs' pods too.
  return pod.shape.constraints->has_unchecked_rules || field.contains("podAntiAffinity");
}

void AddDoubtsOn(const Pod& pod, const ClusterCopy::Facts& cluster, std::set<std::string>& doubts) {
  for (const Symbol& field : pod.spec->unmodelled) {
    if (IsUnchecked(field, pod)) doubts.emplace(field);
  }
  if (pod.spec->volumes.empty()) return;
  json::Reader volumes(pod.spec->volumes);
  for (const Symbol& claim : ReadClaimNames(volumes, pod.meta.name.name).names) {
    if (!cluster.settled_claims.contains({pod.meta.name.ns, claim})) {
      doubts.insert(Concat("the volume claim ", claim, ", for which no volume was found"));
      return;
    }
  }
}

}  // namespace

std::set<std::string> Doubts(const Candidate& candidate, const protocol::FitQuestion& question,
                             const ClusterCopy::Facts& cluster,
                             const std::vector<protocol::GroupView>& groups) {
  std::set<std::string> doubts(candidate.later.begin(), candidate.later.end());
  for (const Pod& pod : candidate.pods) {
    AddDoubtsOn(pod, cluster, doubts);
    const Symbol& priority = pod.spec->priority_class;
    if (!question.has_priority_classes && !priority.empty())
      doubts.insert(Concat("the PriorityClass ", priority));
  }
  const auto may_be_ahead = std::ranges::find_if(groups, [](const protocol::GroupView& group) {
    return group.reason == GroupReason::kUnknownMinimum && group.counts[Stage::kPending] > 0;
  });
  if (!question.gaps.empty() && may_be_ahead != groups.end()) {
    doubts.insert(Concat("waiting gangs whose size could not be read, such as ",
                         may_be_ahead->key.DisplayName()));
  }
  return doubts;
}

}  // namespace muster::sim
