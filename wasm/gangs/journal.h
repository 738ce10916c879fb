#pragma once

#include <map>
#include <set>
#include <utility>
#include <vector>

#include "base/histogram.h"
#include "protocol/queue.h"
#include "queue/reservations.h"

namespace muster {

// Tells the host what becomes of jobs, and keeps how long they waited and which were backfilled.
class Journal {
 public:
  struct State {
    std::map<Symbol, Histogram> waits;  // By queue.
    std::set<GroupKey> have_reserved;   // Of the jobs that wait.
    std::set<Symbol> backfilled;        // The UIDs of pods.
  };
  struct Started {
    GroupKey job;
    Symbol queue;
    Millis created = 0;
    const std::set<Symbol>& pods;  // Their UIDs.
    GroupKey overtakes;
  };

  void OnStarted(const Started& started, Millis now);
  // Of each job only the first is news.
  void OnReservations(const Reservations& reservations);
  void OnLeftQueue(const GroupKey& job) { state_.have_reserved.erase(job); }
  void OnPodDeleted(const Symbol& uid) { state_.backfilled.erase(uid); }
  void OnQueuesChanged(const Shares& shares);
  void Add(protocol::JobNews news) { news_.push_back(std::move(news)); }

  std::vector<protocol::JobNews> TakeNews() { return std::exchange(news_, {}); }
  [[nodiscard]] const Histogram* WaitsIn(const Symbol& queue) const {
    return Find(state_.waits, queue);
  }
  [[nodiscard]] bool WasBackfilled(const Symbol& uid) const {
    return state_.backfilled.contains(uid);
  }

  [[nodiscard]] const State& Save() const { return state_; }
  void Restore(State state) { state_ = std::move(state); }

 private:
  State state_;
  std::vector<protocol::JobNews> news_;
};

}  // namespace muster
