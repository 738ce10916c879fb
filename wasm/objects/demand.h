#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "kube/host_port.h"
#include "kube/resource_list.h"

namespace muster {

// What a pod takes of its node.
struct Demand {
  // As kube-scheduler charges them. None is 0.
  ResourceList requests;
  std::vector<HostPort> host_ports;
  bool claims_devices = false;  // Which the scheduler picks, and Muster cannot count.

  // The three kinds of container whose CPU use is predicted differently.
  Amount cpu_limits_and_overhead = 0;
  std::vector<Amount> cpu_requests_without_limit;
  std::int32_t containers_without_cpu = 0;

  // `resource` may be "pods".
  [[nodiscard]] Amount Of(std::string_view resource) const {
    return resource == kPods ? 1 : requests.Get(resource);
  }
  [[nodiscard]] bool WantsDevices() const { return claims_devices || requests.Extended() > 0; }
  [[nodiscard]] std::uint32_t hash() const {
    return HashAll(requests, host_ports, claims_devices, cpu_limits_and_overhead,
                   cpu_requests_without_limit, containers_without_cpu);
  }
  bool operator==(const Demand&) const = default;
};

// All that a pod's spec and status say of resources, whichever wire format they come from.
struct StatedResources {
  struct Container {
    std::string_view name;
    ResourceList requests;
    ResourceList limits;
    bool restarts = false;  // An init container that does is a sidecar.
    std::vector<HostPort> host_ports;
  };
  // What the kubelet has given, which differs from the spec during a resize.
  struct Granted {
    std::string_view name;
    std::optional<ResourceList> actual;
    ResourceList allocated;
  };

  std::vector<Container> containers;
  std::vector<Container> init_containers;
  Container whole_pod;
  ResourceList overhead;
  bool claims_devices = false;

  std::vector<Granted> container_statuses;
  Granted pod_status;
  bool resize_is_infeasible = false;
};

// A request that is left out gets the default that the API server would give it.
Demand DemandOf(StatedResources&& pod);

}  // namespace muster
