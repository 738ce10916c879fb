#include "objects/demand_json.h"

#include <utility>

namespace muster {

bool DemandReader::ReadSpec(std::string_view key) {
  if (key == "containers") ReadContainers(pod_.containers);
  else if (key == "initContainers") ReadContainers(pod_.init_containers);
  else if (key == "resources") ReadRequirements(pod_.whole_pod);
  else if (key == "overhead") pod_.overhead = ReadList();
  else if (key == "resourceClaims") in_.Array([&] { pod_.claims_devices = true; });
  else return false;
  return true;
}

bool DemandReader::ReadStatus(std::string_view key) {
  if (ignores_status_) return false;
  if (key != "containerStatuses" && key != "initContainerStatuses")
    return ReadGranted(key, pod_.pod_status);
  in_.Array([&] {
    StatedResources::Granted granted;
    in_.Object([&](std::string_view field) {
      if (field == "name") granted.name = in_.String();
      else ReadGranted(field, granted);
    });
    if (granted.actual) pod_.container_statuses.push_back(std::move(granted));
  });
  return true;
}

Demand DemandReader::Finish(const PodStatus& status) {
  if (ignores_status_) {  // It may have come before the metadata.
    pod_.container_statuses.clear();
    pod_.pod_status = {};
  } else if (const auto* pending = FindCondition(status.conditions, kPodResizePending)) {
    pod_.resize_is_infeasible = pending->reason == "Infeasible";
  }
  return DemandOf(std::move(pod_));
}

void DemandReader::ReadContainers(std::vector<StatedResources::Container>& containers) {
  constexpr std::size_t kUsual = 4;
  containers.reserve(kUsual);
  in_.Array([&] {
    StatedResources::Container& container = containers.emplace_back();
    in_.Object([&](std::string_view key) {
      if (key == "resources") ReadRequirements(container);
      else if (key == "ports") in_.Array([&] { ReadPort(container.host_ports); });
      else if (key == "name" && !ignores_status_) container.name = in_.String();
      else if (key == "restartPolicy") container.restarts = in_.String() == "Always";
    });
  });
}

void DemandReader::ReadRequirements(StatedResources::Container& container) {
  in_.Object([&](std::string_view key) {
    if (key == "requests") container.requests = ReadList();
    else if (key == "limits") container.limits = ReadList();
  });
}

void DemandReader::ReadPort(std::vector<HostPort>& host_ports) {
  std::int32_t number = 0;
  std::string_view protocol;
  std::string_view address;
  in_.Object([&](std::string_view key) {
    if (key == "hostPort") number = in_.Int32(0, 65'535);
    else if (key == "protocol") protocol = in_.String();
    else if (key == "hostIP") address = in_.String();
  });
  if (number == 0) return;
  host_ports.push_back({number, Symbol(protocol.empty() ? "TCP" : protocol),
                        Symbol(address == "0.0.0.0" ? "" : address)});
}

bool DemandReader::ReadGranted(std::string_view key, StatedResources::Granted& granted) {
  if (key == "allocatedResources") {
    granted.allocated = ReadList();
  } else if (key == "resources") {
    granted.actual.emplace();
    in_.Member("requests", [&] { granted.actual = ReadList(); });
  } else {
    return false;
  }
  return true;
}

ResourceList DemandReader::ReadList() {
  ResourceList list = ReadResourceList(in_);
  if (!list.has_others()) return list;
  named_.FillFrom(list);
  RequireFewResources(in_, named_);
  return list;
}

}  // namespace muster
