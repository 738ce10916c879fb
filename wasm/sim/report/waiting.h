// Which pods still wait, and why.
#pragma once

#include <map>
#include <string>

#include "sim/model/model.h"

namespace muster::sim {

// The reasons as of one moment: the module's for a gang or a job in its queue, and otherwise the
// scheduler's.
class Reasons {
 public:
  explicit Reasons(Model& model);

  // Empty unless the pod waits.
  [[nodiscard]] std::string Why(const Pod& pod) const;

 private:
  const Scheduler& scheduler_;
  std::map<GroupKey, std::string> answers_;
};

// One row for each family and reason, newest first. Pods that are yet to be created come last.
std::string WaitingTable(Model& model);
// The gangs that are not whole, though none of their pods waits. Empty if there are none.
std::string BrokenTable(Model& model, const Tally<GroupKey>& lost_members);

}  // namespace muster::sim
