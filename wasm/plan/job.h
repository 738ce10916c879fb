#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "base/interned.h"
#include "cache/volume_reach.h"
#include "objects/pod.h"

namespace muster {

// The names of some nodes, in order.
struct NodeSet {
  std::vector<Symbol> names;

  [[nodiscard]] bool contains(const Symbol& name) const {
    return std::ranges::binary_search(names, name);
  }
  [[nodiscard]] std::uint32_t hash() const { return HashAll(names); }
  bool operator==(const NodeSet&) const = default;
};

// What makes two members of a job interchangeable.
struct MemberKind {
  Shape shape;
  // Nodes that the scheduler would not offer them, for a reason that the planner cannot see.
  Interned<NodeSet> ruled_out;
  Interned<VolumeReach> volume_reach;

  // Whatever room there is.
  [[nodiscard]] bool MayUse(const Node& node) const {
    return shape.constraints->Allow(node) && volume_reach->Includes(node) &&
           !ruled_out->contains(node.name);
  }
  [[nodiscard]] std::uint32_t hash() const { return HashAll(shape, ruled_out, volume_reach); }
  bool operator==(const MemberKind&) const = default;
};

// What a gang, or a pod that is in none, asks of the planner. Equal jobs get the same verdict.
struct Job {
  struct PodSet {
    MemberKind kind;
    std::int32_t count = 0;
    std::int32_t at_least = 0;

    [[nodiscard]] std::uint32_t hash() const { return HashAll(kind, count, at_least); }
    bool operator==(const PodSet&) const = default;
  };

  std::vector<PodSet> pod_sets;  // The members that have no node yet.
  std::int32_t needed = 0;       // How many of those must start together.
  Symbol required_topology;      // Each is the key of a node label, or empty.
  Symbol preferred_topology;
  NodeSet nodes_in_use;  // By the other members.

  [[nodiscard]] bool NamesTopology() const {
    return !required_topology.empty() || !preferred_topology.empty();
  }
  [[nodiscard]] std::uint32_t hash() const {
    return HashAll(pod_sets, needed, required_topology, preferred_topology, nodes_in_use);
  }
  bool operator==(const Job&) const = default;
};

}  // namespace muster
