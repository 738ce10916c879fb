#pragma once

#include <vector>

#include "queue/situation.h"

namespace muster {

// The pods that would stay if a job's victims went. The planner applies a job's affinity terms only
// to its own members, so these may yet keep it off its room.
class Neighbours {
 public:
  Neighbours(const GroupKey& job, const Footprint& room, const HashSet<Symbol>& victims,
             const Situation& situation);

  [[nodiscard]] bool AreSelectedBy(const Job& job) const;
  // Whether the anti-affinity of one near the room selects a member of the job.
  [[nodiscard]] bool Repel() const;

 private:
  [[nodiscard]] bool IsNearRoom(const Pod& pod, const Symbol& topology_key) const;

  const GroupKey& job_;
  const Footprint& room_;
  const Situation& situation_;
  std::vector<const Pod*> staying_;
};

}  // namespace muster
