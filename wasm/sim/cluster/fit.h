// kube-scheduler's filters, in its order and with its words.
#pragma once

#include <map>
#include <string>

#include "base/containers.h"
#include "base/text.h"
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
class Rejections {
 public:
  // The count of the reason that these parts make.
  std::int32_t& Of(const auto&... parts) {
    reason_.clear();
    (Append(reason_, parts), ...);
    return counts_[reason_];
  }
  [[nodiscard]] const std::map<std::string, std::int32_t>& counts() const { return counts_; }

 private:
  std::map<std::string, std::int32_t> counts_;
  std::string reason_;  // Kept, so that counting a node allocates nothing.
};

// Whether the pod may go to a node of which `used` is taken. If not, and `why` is given, the node
// is counted there.
bool Fits(const Shape& pod, const Node& node, const Account& used, Rejections* why = nullptr);

// "0/3 nodes are available: 3 Insufficient cpu."
std::string NoNodeMessage(std::size_t nodes, const Rejections& why);

}  // namespace muster::sim
