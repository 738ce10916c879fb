#pragma once

#include <string_view>

#include "json/reader.h"
#include "objects/demand.h"
#include "objects/status.h"

namespace muster {

// Gathers a Demand from the members of a pod's spec and status, in whatever order they come.
class DemandReader {
 public:
  explicit DemandReader(json::Reader& in) : in_(in) {}

  // Each reads the value of `key` if that is about resources, and returns whether it is.
  bool ReadSpec(std::string_view key);
  bool ReadStatus(std::string_view key);

  // The status of a pod that has its first spec tells nothing new, and is most of a running pod.
  void IgnoreStatus() { ignores_status_ = true; }

  Demand Finish(const PodStatus& status);

 private:
  void ReadContainers(std::vector<StatedResources::Container>& containers);
  void ReadRequirements(StatedResources::Container& container);
  void ReadPort(std::vector<HostPort>& host_ports);
  bool ReadGranted(std::string_view key, StatedResources::Granted& granted);
  ResourceList ReadList();

  json::Reader& in_;
  StatedResources pod_;
  ResourceList named_;  // Has each resource that has come up.
  bool ignores_status_ = false;
};

}  // namespace muster
