#include "objects/demand.h"

#include <map>
#include <utility>

namespace muster {
namespace {

using Container = StatedResources::Container;
using Granted = StatedResources::Granted;

// Until a resize is done the pod is charged the larger size, unless the kubelet has refused it.
void ChargeResize(ResourceList& requests, const Granted& granted, bool is_infeasible) {
  if (!granted.actual) return;
  if (is_infeasible) requests = {};
  requests.RaiseTo(*granted.actual);
  requests.RaiseTo(granted.allocated);
}

constexpr bool MayBeSetForPod(std::string_view resource) {
  return resource == kCpu || resource == kMemory || resource.starts_with("hugepages-");
}

class Calculation {
 public:
  explicit Calculation(StatedResources& pod) : pod_(pod) {
    for (const Granted& status : pod_.container_statuses) statuses_[status.name] = &status;
  }

  Demand Run() {
    AddContainers();
    ApplyPodLevel();
    total_.Add(pod_.overhead);
    total_.Each([&](std::string_view name, Amount amount) {
      if (amount != 0) demand_.requests.Set(name, amount);
    });
    demand_.cpu_limits_and_overhead =
        AddAmounts(demand_.cpu_limits_and_overhead, pod_.overhead.cpu());
    demand_.claims_devices = pod_.claims_devices;
    return std::move(demand_);
  }

 private:
  // The most that they need at any time. A sidecar runs beside all that start after it.
  void AddContainers() {
    ResourceList starting;
    for (Container& container : pod_.init_containers) {
      if (container.restarts) {
        AddRunning(container);
      } else {
        container.requests.FillFrom(container.limits);
        container.requests.Add(total_);
        starting.RaiseTo(container.requests);
      }
    }
    for (Container& container : pod_.containers) AddRunning(container);
    total_.RaiseTo(starting);
  }

  void AddRunning(Container& container) {
    container.requests.FillFrom(container.limits);
    if (const auto status = statuses_.find(container.name); status != statuses_.end())
      ChargeResize(container.requests, *status->second, pod_.resize_is_infeasible);
    total_.Add(container.requests);
    PredictCpu(container);
    demand_.host_ports.insert(demand_.host_ports.end(), container.host_ports.begin(),
                              container.host_ports.end());
  }

  // What is set for the whole pod replaces what its containers add up to.
  void ApplyPodLevel() {
    Container& whole = pod_.whole_pod;
    whole.limits.Each([&](std::string_view name, Amount limit) {
      const bool follows_containers = name == kCpu || name == kMemory;
      if (!whole.requests.Find(name))
        whole.requests.Set(name, follows_containers ? total_.Find(name).value_or(limit) : limit);
    });
    if (whole.requests.empty()) return;
    const Amount cpu_of_containers = total_.cpu();
    ResourceList charged = whole.requests;
    ChargeResize(charged, pod_.pod_status, pod_.resize_is_infeasible);
    whole.requests.Each([&](std::string_view name, Amount /*stated*/) {
      if (MayBeSetForPod(name)) total_.Set(name, charged.Get(name));
    });
    if (!whole.limits.Find(kCpu) && total_.cpu() <= cpu_of_containers) return;
    demand_.cpu_limits_and_overhead = demand_.containers_without_cpu = 0;
    demand_.cpu_requests_without_limit.clear();
    whole.requests = std::move(charged);
    PredictCpu(whole);
  }

  void PredictCpu(const Container& container) {
    if (const auto limit = container.limits.Find(kCpu)) {
      demand_.cpu_limits_and_overhead = AddAmounts(demand_.cpu_limits_and_overhead, *limit);
    } else if (const auto request = container.requests.Find(kCpu)) {
      demand_.cpu_requests_without_limit.push_back(*request);
    } else {
      ++demand_.containers_without_cpu;
    }
  }

  StatedResources& pod_;
  std::map<std::string_view, const Granted*> statuses_;
  ResourceList total_;
  Demand demand_;
};

}  // namespace

Demand DemandOf(StatedResources&& pod) { return Calculation(pod).Run(); }

}  // namespace muster
