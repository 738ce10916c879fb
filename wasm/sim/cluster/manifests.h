// Reads Kubernetes objects as people write them and as kubectl prints them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "json/reader.h"
#include "sim/cluster/objects.h"

namespace muster::sim {

// What else reading an object brings to light.
struct Findings {
  Millis newest_time = 0;
  std::vector<std::string> remarks;

  void NotModelled(std::string_view what) { remarks.push_back(Concat(what, " is not modelled")); }
};

Pod ReadPodManifest(json::Reader& in, Findings& findings);
Node ReadNodeManifest(json::Reader& in, Findings& findings);
Workload ReadWorkload(json::Reader& in, std::string_view kind, Findings& findings);
PriorityClass ReadPriorityClass(json::Reader& in, Findings& findings);
GroupDocument ReadGroupDocument(json::Reader& in, ApiResource resource, Findings& findings);

// The parts that pod_spec.cc shares with manifests.cc.
void ReadPodSpec(json::Reader& in, Pod& pod, Findings& findings);
Labels ReadLabels(json::Reader& in);
Amounts ReadAmounts(json::Reader& in);
// Amounts are searched one by one, so there may not be many.
void RequireFewResources(json::Reader& in, const Amounts& amounts);

}  // namespace muster::sim
