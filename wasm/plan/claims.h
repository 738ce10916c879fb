#pragma once

#include <optional>
#include <set>

#include "base/containers.h"
#include "cache/cache.h"
#include "cache/fit.h"

namespace muster {

// Room that is set aside for the members of jobs that are starting. Only Muster knows of it. A
// member's claim lasts until it is assumed, and the cache counts it.
class Claims {
 public:
  explicit Claims(const Cache& cache) : cache_(cache) {}

  // Replaces any claim that the pod has.
  void Set(const Pod& pod, const Symbol& node);
  void Drop(const Symbol& uid);

  // Empty if the pod has no claim.
  [[nodiscard]] Symbol NodeOf(const Symbol& uid) const;
  [[nodiscard]] const Usage& UsageOf(const Symbol& node) const { return On(node).usage; }
  // The UIDs of the pods that have a claim there.
  [[nodiscard]] const std::set<Symbol>& PodsOn(const Symbol& node) const { return On(node).pods; }
  [[nodiscard]] bool empty() const { return by_pod_.empty(); }
  [[nodiscard]] std::int64_t size() const { return std::ssize(by_pod_); }

  // Whether a pod that the scheduler would put there fits beside the claims of the others, and
  // what is `kept`. The node must be known, and open.
  [[nodiscard]] bool LeaveRoomFor(const Pod& pod, const Symbol& node,
                                  const Usage* kept = nullptr) const;

 private:
  struct Claim {
    Symbol node;
    Interned<Demand> demand;
  };
  struct OnNode {
    Usage usage;
    std::set<Symbol> pods;
  };

  [[nodiscard]] const OnNode& On(const Symbol& node) const;

  const Cache& cache_;
  HashMap<Symbol, Claim> by_pod_;
  HashMap<Symbol, OnNode> by_node_;
};

}  // namespace muster
