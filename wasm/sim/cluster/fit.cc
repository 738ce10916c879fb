#include "sim/cluster/fit.h"

#include <algorithm>
#include <set>

namespace muster::sim {

// A total that has wrapped around is more than any node has.
Amount Account::Of(std::string_view resource) const {
  const Amount total = resource == kPods ? pods_ : requested_.Get(resource);
  return total < 0 ? kLargestAmount : std::min(total, kLargestAmount);
}

bool Account::Blocks(const HostPort& port) const {
  return std::ranges::any_of(ports_,
                             [&](const auto& used) { return used.first.ConflictsWith(port); });
}

void Account::Count(const Demand& pod, std::int32_t times) {
  requested_.Count(pod.requests, times);
  pods_ += times;
  for (const HostPort& port : pod.host_ports) AddToTally(ports_, port, times);
}

bool Fits(const Shape& pod, const Node& node, const Account& used, Rejections* why) {
  const auto reject = [why](const auto&... reason) {
    if (why != nullptr) ++why->Of(reason...);
    return false;
  };
  if (pod.constraints->IsKeptOffByCordon(node)) return reject("node(s) were unschedulable");
  if (const Taint* taint = pod.constraints->UntoleratedTaint(node))
    return reject("node(s) had untolerated taint {", taint->key, ": ", taint->value, "}");
  if (!pod.constraints->Selects(node))
    return reject("node(s) didn't match Pod's node affinity/selector");
  const auto is_taken = [&](const HostPort& port) { return used.Blocks(port); };
  if (std::ranges::any_of(pod.demand->host_ports, is_taken))
    return reject("node(s) didn't have free ports for the requested pod ports");

  bool fits = used.Of(kPods) < node.allocatable.Get(kPods) || reject("Too many pods");
  pod.demand->requests.Each([&](std::string_view name, Amount amount) {
    if (used.Of(name) + amount > node.allocatable.Get(name)) fits = reject("Insufficient ", name);
  });
  return fits;
}

std::string NoNodeMessage(std::size_t nodes, const Rejections& why) {
  if (nodes == 0) return "no nodes available to schedule pods";
  std::set<std::string> sorted;
  for (const auto& [reason, count] : why.counts()) sorted.insert(Concat(count, " ", reason));
  std::string reasons;
  for (const std::string& reason : sorted) reasons += Concat(reasons.empty() ? "" : ", ", reason);
  return Concat("0/", nodes, " nodes are available: ", reasons, ".");
}

}  // namespace muster::sim
