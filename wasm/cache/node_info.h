#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/containers.h"
#include "objects/demand.h"
#include "objects/node.h"

namespace muster {

// What some pods take of one node together.
struct Usage {
  ResourceList requests;
  std::int32_t pods = 0;
  Tally<HostPort> host_ports;

  // A negative `times` takes away.
  void Count(const Demand& pod, std::int32_t times);
  // `resource` may be "pods".
  [[nodiscard]] Amount Of(std::string_view resource) const;
  [[nodiscard]] bool Occupies(const HostPort& port) const;
};

// A node and what is on it. Pods may name a node before it is seen, or after it is gone.
struct NodeInfo {
  std::optional<Node> node;
  Usage placed;    // By the pods that are bound or assumed, of any scheduler, until they are gone.
  Usage promised;  // By those whose binding the host has queued.

  // Negative if more is taken than the node has.
  [[nodiscard]] Amount Left(std::string_view resource) const;
  [[nodiscard]] bool Occupies(const HostPort& port) const {
    return placed.Occupies(port) || promised.Occupies(port);
  }
};

}  // namespace muster
