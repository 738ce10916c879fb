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
  void Add(const Usage& more, std::int32_t times = 1);
  // `resource` may be "pods".
  [[nodiscard]] Amount Of(std::string_view resource) const;
  [[nodiscard]] std::int32_t UsersOf(const HostPort& port) const;
  [[nodiscard]] bool Occupies(const HostPort& port) const { return UsersOf(port) > 0; }
  // Calls `visit(resource, amount)` for what it takes some of, "pods" first.
  void Each(auto&& visit) const {
    if (pods > 0) visit(kPods, Amount{pods});
    requests.Each([&](std::string_view resource, Amount amount) {
      if (amount != 0) visit(resource, Of(resource));
    });
  }

  bool operator==(const Usage&) const = default;
};

inline Usage UsageOf(const Demand& pod) {
  Usage usage;
  usage.Count(pod, +1);
  return usage;
}

// A node and what is on it. Pods may name a node before it is seen, or after it is gone.
struct NodeInfo {
  std::optional<Node> node;
  Usage placed;    // By the pods that are bound or assumed, of any scheduler, until they are gone.
  Usage promised;  // By those whose binding the host has queued.
  HashSet<Symbol> pods;  // The UIDs of both.

  // Negative if more is taken than the node has.
  [[nodiscard]] Amount Left(std::string_view resource) const;
  [[nodiscard]] bool Occupies(const HostPort& port) const {
    return placed.Occupies(port) || promised.Occupies(port);
  }
};

}  // namespace muster
