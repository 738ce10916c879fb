#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "cache/cache.h"
#include "groups/group_manager.h"
#include "plan/claims.h"

namespace muster {

// Some room on each of some nodes.
using Footprint = std::map<Symbol, Usage>;

// The time that a pod spends on a node.
struct Stay {
  // From the soonest to the latest.
  enum class Ending : std::uint8_t {
    kKnown,
    kOverdue,  // It should have ended by now.
    kUnknown,
    kNone,
  };

  // Starts are known to the second, and a pod's end takes a moment to show.
  static constexpr Millis kTolerance = 3 * kSecond;

  const Pod* pod = nullptr;  // In a forecast it may be another member of the same job.
  const Demand* demand = nullptr;
  Ending ending = Ending::kUnknown;
  Millis end = kNever;  // Unless it is known.

  [[nodiscard]] bool EndsBy(Millis time) const { return end != kNever && end <= time; }
};

bool EndsSooner(const Stay& one, const Stay& other);

// A pod that is not bound yet is taken to start now.
Stay StayOf(const Pod& pod, const GroupManager& groups, Millis now);

// What is taken of each node, and for how long: as things are, or as a forecast has them.
class Room {
 public:
  // That of a node which is not known is empty.
  [[nodiscard]] virtual const NodeInfo& InfoOf(const Symbol& node) const = 0;
  // The same, for one who has the cache's record at hand.
  [[nodiscard]] virtual const NodeInfo& InfoOf(const NodeInfo* present) const = 0;
  // Beyond that.
  [[nodiscard]] virtual const Usage& ClaimedOn(const Symbol& node) const = 0;
  // Of both, in no order.
  [[nodiscard]] virtual std::vector<Stay> StaysOn(const Symbol& node, Millis now) const = 0;

  [[nodiscard]] Usage TakenOf(const Symbol& node) const;

 protected:
  ~Room() = default;
};

class PresentRoom final : public Room {
 public:
  PresentRoom(const Cache& cache, const GroupManager& groups, const Claims& claims)
      : cache_(cache), groups_(groups), claims_(claims) {}

  [[nodiscard]] const NodeInfo& InfoOf(const Symbol& node) const override;
  [[nodiscard]] const NodeInfo& InfoOf(const NodeInfo* present) const override { return *present; }
  [[nodiscard]] const Usage& ClaimedOn(const Symbol& node) const override {
    return claims_.UsageOf(node);
  }
  [[nodiscard]] std::vector<Stay> StaysOn(const Symbol& node, Millis now) const override;

 private:
  const Cache& cache_;
  const GroupManager& groups_;
  const Claims& claims_;
};

}  // namespace muster
