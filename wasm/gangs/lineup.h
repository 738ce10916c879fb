#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "gangs/roster.h"
#include "plan/planner.h"
#include "queue/job_queue.h"

namespace muster {

// Keeps the waiting gangs in the queue, and has them planned in turn.
class Lineup {
 public:
  struct State {
    std::vector<JobQueue::Line> lines;
    std::map<GroupKey, Millis> unfiled;  // Since when each waits.
    std::set<Symbol> freed_nodes;
    bool much_is_freed = false;
    bool nodes_have_changed = false;
    Millis next_announcement = kNever;
  };
  // A job that fits. It is still in the queue.
  struct Winner {
    Turn turn;
    Plan plan;
  };
  using JobOf = std::function<Job(const GroupKey&)>;

  Lineup(const Cache& cache, GroupManager& groups, const Claims& claims, const Planner& planner,
         JobOf job_of)
      : cache_(cache),
        groups_(groups),
        claims_(claims),
        planner_(planner),
        job_of_(std::move(job_of)) {}

  // Call it again when the job asks for something else. It keeps its place.
  void Enter(const GroupKey& key, Millis now);
  void Leave(const GroupKey& key);
  void OnRoomFreed(const Symbol& node);
  void OnNodesChanged();

  // Plans jobs until one fits, none is due or the steps are used up. A group that gets news to
  // report is marked as changed.
  std::optional<Winner> PlanNext(Millis now, std::int64_t& steps);
  [[nodiscard]] Millis NextDue() const;

  [[nodiscard]] bool Has(const GroupKey& key) const {
    return state_.unfiled.contains(key) || queue_.LineOf(key) != nullptr;
  }
  [[nodiscard]] bool empty() const { return queue_.empty() && state_.unfiled.empty(); }
  // Null until the job has a verdict.
  [[nodiscard]] const JobQueue::Line* VerdictOn(const GroupKey& key) const;
  // Whether the job may be about to get a plan, or another verdict.
  [[nodiscard]] bool IsUndecided(const GroupKey& key) const;

  [[nodiscard]] State Save() const;
  // `waits(key)` says whether a gang is in the state for it.
  Status Restore(const State& state, const std::function<bool(const GroupKey&)>& waits);

 private:
  void ReconsiderVerdicts();
  [[nodiscard]] bool FitsOnFreedNode(const Job& job) const;
  [[nodiscard]] bool HasNews() const;
  void Announce(const std::vector<GroupKey>& jobs);

  const Cache& cache_;
  GroupManager& groups_;
  const Claims& claims_;
  const Planner& planner_;
  JobOf job_of_;
  JobQueue queue_;
  State state_;  // But for its lines.
};

}  // namespace muster
