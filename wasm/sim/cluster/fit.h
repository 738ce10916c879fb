// kube-scheduler's filters, in its order and with its words.
#pragma once

#include <map>
#include <string>

#include "sim/cluster/objects.h"

namespace muster::sim {

// How many nodes turned a pod down, by reason.
using Rejections = std::map<std::string, std::int32_t>;

// Whether the pod may go to a node of which `used` is taken. If not, and `why` is given, the node
// is counted there.
bool Fits(const PodSpec& pod, const Node& node, const Amounts& used, Rejections* why = nullptr);

// "0/3 nodes are available: 3 Insufficient cpu."
std::string NoNodeMessage(std::size_t nodes, const Rejections& why);

}  // namespace muster::sim
