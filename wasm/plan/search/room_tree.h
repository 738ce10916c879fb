// Counts the room for one pod set on each node, and in each domain above it.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "plan/search/ledger.h"
#include "plan/search/topology.h"

namespace muster::plan {

// A node, as one set sees it.
struct Spot {
  std::size_t node = 0;
  std::int32_t room = 0;
  std::int32_t preference = 0;
  std::int64_t worth = 0;
};

// Lower worth, then higher preference, then lower index.
bool FillsBefore(const Spot& a, const Spot& b);

// Adds up the room of spots, counting no seat twice. The sum can always be placed, and no more can
// if the set has at most one anti-affinity. The seats that it counts are taken while it lives.
class RoomCounter {
 public:
  RoomCounter(Ledger& ledger, std::size_t set) : ledger_(ledger), set_(set) {}
  RoomCounter(const RoomCounter&) = delete;
  ~RoomCounter();

  // Returns the room that the spots add.
  std::int64_t Add(std::span<const Spot> spots);

 private:
  Ledger& ledger_;
  std::size_t set_;
  Nodes seated_;
};

inline bool HasSeats(const Ledger& ledger, std::size_t set) {
  return !ledger.problem().pod_sets[set].anti_affinities.empty();
}
inline bool IsCountedExactly(const Problem::PodSet& set) { return set.anti_affinities.size() <= 1; }

struct Domain {
  std::span<const Spot> spots;
  std::int64_t room = 0;
  const Spot* first_to_fill = nullptr;  // Null if there is no room.
  std::size_t depth = 0;
  // The depth of the narrowest domain with members, of this one and those around it.
  std::size_t closeness = 0;
  const Domain* parent = nullptr;
  // Not a span, which needs its element type to be complete.
  const Domain* first_child = nullptr;
  std::size_t child_count = 0;

  std::span<const Domain> children() const { return {first_child, child_count}; }
  bool has_members() const { return closeness == depth; }
  Nodes nodes() const;
};

class RoomTree {
 public:
  // The nodes are in the order of the topology. Takes a step for each.
  RoomTree(Ledger& ledger, std::size_t set, const Nodes& nodes, std::int64_t& steps);
  RoomTree(const RoomTree&) = delete;

  std::size_t set() const { return set_; }
  // The domains that a job must choose one of: those of the required level, or else the root.
  std::span<const Domain> homes() const { return by_depth_[home_depth_]; }
  // The first home with the most room, or null if there is none.
  const Domain* RoomiestHome() const;

 private:
  void Divide(Ledger& ledger, std::size_t level);

  std::size_t set_;
  std::size_t home_depth_;
  std::vector<Spot> spots_;
  std::vector<std::vector<Domain>> by_depth_;
};

}  // namespace muster::plan
