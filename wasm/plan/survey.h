#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "cache/cache.h"
#include "load/load_tracker.h"
#include "plan/room.h"
#include "plan/search/place.h"
#include "plan/terrain.h"

namespace muster {

// A job and the nodes that it may use, turned into the numbers that the search works on. Room can
// be added and taken away, to try out what would be. It is valid until the cache changes.
class Survey {
 public:
  Survey(const Job& job, std::shared_ptr<const Terrain> terrain, const LoadTracker& load,
         Millis now);

  // Its nodes have no room until one of these gives them some: what is neither taken nor claimed,
  // or what there would be if every pod left.
  void TakeFreeRoom(const Room& room);
  void TakeAllRoom();

  // A negative `times` undoes each.
  void Free(std::size_t node, const Demand& pod, std::int32_t times);
  void Keep(const Footprint& kept, std::int32_t times);
  void Bar(std::size_t node);

  // Whether the pod takes something there of which too little is left for one more member.
  [[nodiscard]] bool IsInTheWay(std::size_t node, const Demand& pod) const;
  [[nodiscard]] bool HasRoomFor(std::size_t node, const Usage& usage) const;
  // The same for jobs that may use the same nodes.
  [[nodiscard]] std::uint32_t Pool() const;

  // Each takes its work off `steps`, but finishes in any case.
  plan::Outcome Search(std::int64_t& steps) const;
  std::optional<plan::Placement> Place(std::int64_t& steps) const;

  [[nodiscard]] const Symbol& NameOf(std::size_t node) const {
    return Checked(nodes[node]->node).name;
  }
  [[nodiscard]] const Terrain& terrain() const { return *terrain_; }
  [[nodiscard]] Footprint FootprintOf(const plan::Placement& placement) const;

  plan::Problem problem;
  std::span<const Dimension> dimensions;
  std::span<const NodeInfo* const> nodes;  // Those of the problem.
  std::vector<const Demand*> demands;      // Of its pod sets.

 private:
  void Change(std::size_t node, const auto& amount_of);
  [[nodiscard]] Amount Left(std::size_t node, std::size_t dimension) const {
    return left_[node * dimensions.size() + dimension];
  }

  std::shared_ptr<const Terrain> terrain_;
  std::vector<Amount> left_;  // Unlike the problem's amounts, these may be negative.
};

// How much is lost if the node is used. Free devices count first, so that nodes which are in use
// fill up and empty ones stay whole.
std::int64_t WorthOf(const NodeInfo& info, const Usage& claimed);

}  // namespace muster
