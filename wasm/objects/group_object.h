#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/symbol.h"
#include "base/time.h"
#include "json/reader.h"
#include "objects/membership.h"
#include "objects/object_head.h"
#include "objects/topology_request.h"

namespace muster {

// What a Job knows of its pods, some of which may be gone.
struct JobStatus {
  Membership membership;  // By its template.
  std::int32_t parallelism = 0;
  std::int32_t succeeded = 0;

  bool operator==(const JobStatus&) const = default;
};

// A Workload or a PodGroup of any system, or a Job.
struct GroupObject : ObjectHead {
  struct Size {
    Symbol pod_group;  // Empty, except in a Kubernetes Workload, which describes several groups.
    std::int32_t minimum = 0;  // 0 for a group that is no gang.

    bool operator==(const Size&) const = default;
  };

  std::vector<Size> sizes;
  std::vector<RoleMinimum> roles;
  Millis timeout = 0;  // 0 if it sets none.

  TopologyRequest topology;
  Symbol queue;
  // Of a Kueue Workload: whether it stands for a pod group, or else the pod that controls it.
  bool for_pod_group = false;
  Symbol controlling_pod;
  JobStatus job;
};

GroupObject ReadGroupObject(json::Reader& in, ApiResource resource,
                            std::string_view& resource_version);

}  // namespace muster
