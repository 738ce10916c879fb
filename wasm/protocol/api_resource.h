#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/enum_names.h"

namespace muster {

// The kinds of object that the module reads, named as kubectl names them.
enum class ApiResource : std::uint8_t {
  kPods,
  kNodes,
  kWorkloads,
  kPodGroups,
  kCoschedulingPodGroups,
  kOldCoschedulingPodGroups,
  kVolcanoPodGroups,
  kKueueWorkloads,
  kLeases,
  kVolumeClaims,
  kVolumes,
  kDeviceClaims,
  kKaiPodGroups,
  kJobs,
  kDisruptionBudgets,
};

constexpr auto EnumNames(ApiResource) {
  return Names("pods", "nodes", "workloads.scheduling.k8s.io", "podgroups.scheduling.k8s.io",
               "podgroups.scheduling.x-k8s.io", "podgroups.scheduling.sigs.k8s.io",
               "podgroups.scheduling.volcano.sh", "workloads.kueue.x-k8s.io",
               "leases.coordination.k8s.io", "persistentvolumeclaims", "persistentvolumes",
               "resourceclaims.resource.k8s.io", "podgroups.scheduling.run.ai", "jobs.batch",
               "poddisruptionbudgets.policy");
}

// Muster can do without these. A server may not have them, or may keep them from us.
constexpr bool IsOptional(ApiResource resource) {
  return resource != ApiResource::kPods && resource != ApiResource::kNodes &&
         resource != ApiResource::kLeases;
}

constexpr bool IsClaimOrVolume(ApiResource resource) {
  return resource == ApiResource::kVolumeClaims || resource == ApiResource::kVolumes ||
         resource == ApiResource::kDeviceClaims;
}

constexpr std::string_view PluralOf(ApiResource resource) {
  return NameOf(resource).substr(0, NameOf(resource).find('.'));
}

constexpr std::string_view ApiGroupOf(ApiResource resource) {
  const auto dot = NameOf(resource).find('.');
  return dot == std::string_view::npos ? "" : NameOf(resource).substr(dot + 1);
}

constexpr std::string_view KindOf(ApiResource resource) {
  if (resource == ApiResource::kPods) return "Pod";
  if (resource == ApiResource::kNodes) return "Node";
  if (resource == ApiResource::kLeases) return "Lease";
  if (resource == ApiResource::kVolumeClaims) return "PersistentVolumeClaim";
  if (resource == ApiResource::kVolumes) return "PersistentVolume";
  if (resource == ApiResource::kDeviceClaims) return "ResourceClaim";
  if (resource == ApiResource::kJobs) return "Job";
  if (resource == ApiResource::kDisruptionBudgets) return "PodDisruptionBudget";
  return PluralOf(resource) == "workloads" ? "Workload" : "PodGroup";
}

// Never a Lease or a Job, which mean something only in a live watch.
constexpr std::optional<ApiResource> FindApiResource(std::string_view kind,
                                                     std::string_view api_group) {
  if (kind == "Pod" && api_group.empty()) return ApiResource::kPods;
  if (kind == "Lease" || kind == "Job") return std::nullopt;
  for (const ApiResource resource : AllOf<ApiResource>()) {
    if (KindOf(resource) == kind && ApiGroupOf(resource) == api_group) return resource;
  }
  return std::nullopt;
}

}  // namespace muster
