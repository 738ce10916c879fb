#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/enum_names.h"

namespace muster {

// The kinds of object that the module reads, named as kubectl names them.
enum class Resource : std::uint8_t {
  kPods,
  kNodes,
  kWorkloads,
  kPodGroups,
  kCoschedulingPodGroups,
  kOldCoschedulingPodGroups,
  kVolcanoPodGroups,
  kKueueWorkloads,
  kLeases,
};

constexpr auto EnumNames(Resource) {
  return Names("pods", "nodes", "workloads.scheduling.k8s.io", "podgroups.scheduling.k8s.io",
               "podgroups.scheduling.x-k8s.io", "podgroups.scheduling.sigs.k8s.io",
               "podgroups.scheduling.volcano.sh", "workloads.kueue.x-k8s.io",
               "leases.coordination.k8s.io");
}

// These are not on every server, and may come and go with their CRDs.
constexpr bool IsGroupResource(Resource resource) {
  return resource != Resource::kPods && resource != Resource::kNodes &&
         resource != Resource::kLeases;
}

constexpr std::string_view PluralOf(Resource resource) {
  return NameOf(resource).substr(0, NameOf(resource).find('.'));
}

constexpr std::string_view ApiGroupOf(Resource resource) {
  const auto dot = NameOf(resource).find('.');
  return dot == std::string_view::npos ? "" : NameOf(resource).substr(dot + 1);
}

constexpr std::string_view KindOf(Resource resource) {
  if (resource == Resource::kPods) return "Pod";
  if (resource == Resource::kNodes) return "Node";
  if (resource == Resource::kLeases) return "Lease";
  return PluralOf(resource) == "workloads" ? "Workload" : "PodGroup";
}

// Never a Lease, which means something only in a live watch.
constexpr std::optional<Resource> FindResource(std::string_view kind, std::string_view api_group) {
  if (kind == "Pod" && api_group.empty()) return Resource::kPods;
  if (kind == "Lease") return std::nullopt;
  for (const Resource resource : AllOf<Resource>()) {
    if (KindOf(resource) == kind && ApiGroupOf(resource) == api_group) return resource;
  }
  return std::nullopt;
}

}  // namespace muster
