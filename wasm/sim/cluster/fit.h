// kube-scheduler's filters, in its order and with its words.
#pragma once

#include <map>
#include <string>

#include "base/containers.h"
#include "sim/cluster/objects.h"

namespace muster::sim {

// What a node's pods take. The model keeps accounts of its own, to catch the module out.
class Account {
 public:
  void Add(const Demand& pod) { Count(pod, +1); }
  void Remove(const Demand& pod) { Count(pod, -1); }
  [[nodiscard]] Amount Of(std::string_view resource) const;
  [[nodiscard]] bool Blocks(const HostPort& port) const;

 private:
  void Count(const Demand& pod, std::int32_t times);

  ResourceList requested_;
  Amount pods_ = 0;
  Tally<HostPort> ports_;
};

// How many nodes turned a pod down, by reason.
using Rejections = std::map<std::string, std::int32_t>;

// Whether the pod may go to a node of which `used` is taken. If not, and `why` is given, the node
// is counted there.
bool Fits(const Shape& pod, const Node& node, const Account& used, Rejections* why = nullptr);

// "0/3 nodes are available: 3 Insufficient cpu."
std::string NoNodeMessage(std::size_t nodes, const Rejections& why);

}  // namespace muster::sim
