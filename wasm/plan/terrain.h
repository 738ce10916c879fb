#pragma once

#include <cstdint>
#include <vector>

#include "cache/cache.h"
#include "plan/job.h"
#include "plan/layout.h"
#include "plan/search/problem.h"

namespace muster {

// What one amount of a problem counts: a resource, or else a host port.
struct Dimension {
  Symbol resource;
  HostPort port;

  bool operator==(const Dimension&) const = default;
};

// The nodes that a job may use, whatever is on them. Most jobs share one of a few terrains, and
// pods that come and go change none. It is valid until a node changes or moves in the cache.
struct Terrain {
  // All that it takes from a job.
  struct Key {
    std::vector<MemberKind> kinds;  // Of the pod sets, without their demands.
    std::vector<Dimension> dimensions;
    Symbol required_topology;
    Symbol preferred_topology;
    Symbol anchor;  // A node of the required domain, if the job has members in one already.

    static Key For(const Job& job, const Cache& cache);
    bool operator==(const Key&) const = default;
  };

  Key key;
  std::vector<const NodeInfo*> nodes;  // In the order of the layout.
  plan::Amounts capacities;            // Of each node in turn, in each dimension.
  plan::Amounts devices;               // How many each node has in all.
  // It has the levels, the anti-affinities and what each set prefers, but no room and no requests.
  plan::Problem problem;

  [[nodiscard]] Amount CapacityOf(std::size_t node, std::size_t dimension) const {
    return capacities[node * key.dimensions.size() + dimension];
  }
  // About the numbers that it holds.
  [[nodiscard]] std::size_t size() const {
    return nodes.size() * (key.dimensions.size() + key.kinds.size() + problem.levels.size());
  }
};

// What a job likes in a node counts for more than the node's load, which is from 0 to 100.
inline constexpr std::int32_t kPerLiking = 101;

// `layout` must have the key's topology labels among its keys.
Terrain TerrainFor(const Terrain::Key& key, const Cache& cache, const Layout& layout);

}  // namespace muster
