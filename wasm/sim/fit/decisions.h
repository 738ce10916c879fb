#pragma once

#include <map>
#include <vector>

#include "sim/fit/answer.h"
#include "sim/fit/cluster_copy.h"

namespace muster::sim {

// What a module has decided, by its queries and its news.
class Decisions {
 public:
  explicit Decisions(ClusterCopy& copy);

  // For the members of a group, or for pods that are in none.
  [[nodiscard]] JobAnswer AnswerFor(const std::vector<const Pod*>& pods) const;

  [[nodiscard]] const std::vector<protocol::GroupView>& groups() const { return groups_; }

 private:
  void TellOfWait(JobAnswer& answer, const GroupKey& job) const;

  std::vector<protocol::GroupView> groups_;
  std::map<GroupKey, protocol::WaitingJob> waiting_;
  std::map<Symbol, Symbol> planned_nodes_;                // By UID.
  std::map<GroupKey, std::vector<std::string>> victims_;  // By the job that evicts them.
};

}  // namespace muster::sim
