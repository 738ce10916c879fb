#include "cache/node_info.h"

#include <algorithm>

namespace muster {

void Usage::Count(const Demand& pod, std::int32_t times) {
  requests.Count(pod.requests, times);
  pods += times;
  for (const HostPort& port : pod.host_ports) AddToTally(host_ports, port, times);
}

void Usage::Add(const Usage& more, std::int32_t times) {
  requests.Count(more.requests, times);
  pods += more.pods * times;
  for (const auto& [port, users] : more.host_ports) AddToTally(host_ports, port, users * times);
}

// A total that has wrapped around is more than any node has.
Amount Usage::Of(std::string_view resource) const {
  if (resource == kPods) return pods;
  const Amount total = requests.Get(resource);
  return total < 0 ? 2 * kLargestAmount : std::min(total, 2 * kLargestAmount);
}

std::int32_t Usage::UsersOf(const HostPort& port) const {
  std::int32_t users = 0;
  for (auto used = host_ports.lower_bound({port.number, port.protocol});
       used != host_ports.end() && used->first.number == port.number; ++used) {
    if (used->first.ConflictsWith(port)) users += used->second;
  }
  return users;
}

Amount NodeInfo::Left(std::string_view resource) const {
  return (node ? node->Allocatable(resource) : 0) - placed.Of(resource) - promised.Of(resource);
}

}  // namespace muster
