// A job and the room that it may use, as plain numbers. The planner knows nothing else.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace muster::plan {

// One amount for each of a problem's dimensions: the resources and host ports that its job needs.
using Amounts = std::vector<std::int64_t>;

inline constexpr std::int32_t kNoDomain = -1;

struct Problem {
  struct Node {
    // Of two nodes that serve alike, the one with the lower worth is taken, which leaves large and
    // empty nodes for the jobs that need them.
    std::int64_t worth = 0;
    // The job has members here already, so its domains cost nothing more. That binds no new member
    // to their required domain, and keeps none out of their anti-affinities': bar nodes for that.
    bool has_members = false;
  };

  // Members that are interchangeable.
  struct PodSet {
    static constexpr std::int32_t kBarred = -1;

    Amounts request;  // At least one is positive.
    std::int32_t count = 0;
    std::int32_t at_least = 0;  // Of them must be among the placed, as a head or a launcher must.
    // For each node: kBarred, or else a number that is higher for a better node. It breaks ties.
    std::vector<std::int32_t> preference;
    std::vector<std::size_t> anti_affinities;  // Indexes of those that hold for its members.
  };

  // For each node, the number of its domain, counted from 0, or kNoDomain.
  using Domains = std::vector<std::int32_t>;

  std::vector<Node> nodes;  // Of nodes that are alike in all else, the earlier is taken.
  std::size_t dimensions = 0;
  Amounts free;  // Of each node in turn. None is negative.
  std::vector<PodSet> pod_sets;
  // How many members must be placed, of whichever sets. The rest start too if there is room.
  std::int32_t needed = 0;

  // The topology, widest level first. Every node has a domain on every level, and each domain lies
  // within one of the level before. Domains with neighbouring numbers are neighbours.
  std::vector<Domains> levels;
  std::optional<std::size_t> required_level;   // All members go to one of its domains.
  std::optional<std::size_t> preferred_level;  // They go to as few of its domains as can be.

  // Each allows one member in a domain, over all the sets that name it, and any number on nodes
  // that have no domain.
  std::vector<Domains> anti_affinities;

  [[nodiscard]] auto FreeOn(this auto& self, std::size_t node) {
    return std::span(self.free).subspan(node * self.dimensions, self.dimensions);
  }
};

}  // namespace muster::plan
