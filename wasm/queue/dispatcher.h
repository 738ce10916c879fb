#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <vector>

#include "queue/judge.h"

namespace muster {

// Goes through the waiting jobs in their order. Each starts, or makes room, or reserves some if it
// is the first of its pool. A line is planned again only after a change that can have helped it.
//
// It is a plain value, and the situation is passed in, so a forecast is a copy that is played on.
class Dispatcher {
 public:
  // What has happened since the lines were last looked over.
  struct News {
    std::set<Symbol> freed_nodes;
    bool much_is_freed = false;
    bool nodes_have_changed = false;
    bool service_has_left = false;
    bool shares_have_moved = false;  // Or who may be evicted has.
    bool reservations_have_changed = false;

    bool operator==(const News&) const = default;
  };
  struct State {
    std::vector<JobQueue::Line> lines;
    Reservations::All reservations;
    News news;
    Millis retry_preemption_at = kNever;
    std::uint32_t nodes_version = 0;
    bool is_unsettled = false;  // A job may be due, or lack its reservation.
  };
  // A job that fits. It is still in the queue.
  struct Winner {
    JobQueue::Entry entry;
    Plan plan;
    GroupKey overtakes;  // The job in whose reserved room it is backfilled, if any.
  };
  // What has come of a try to make room for a job.
  struct Preemption {
    Footprint room;               // None if nobody is evicted.
    std::vector<Symbol> awaited;  // The UIDs of the pods that leave, in order.
    Symbol why_not;
    Millis retry_at = kNever;
  };
  using Preempt = std::function<Preemption(const JobQueue::Entry&, const Reservations::Duty&,
                                           std::int64_t& steps)>;

  // A job that is there already keeps what it has reserved, if it asks for the same.
  void Add(const JobQueue::Entry& entry);
  void Remove(const GroupKey& key);
  // The job's victims are spared after all.
  void CallOffPreemption(const GroupKey& key);

  void OnRoomFreed(const Symbol& node, bool keeps_starts = false);
  // The same, by a pod that was to stay until `end`.
  void OnPodLeft(const Symbol& node, Millis end, const Situation& situation);
  void OnRoomTaken(const Symbol& node, const Symbol& queue, Millis end);
  void OnEndChanged() { reservations_.OnRoomFreed(/*keeps_starts=*/false); }
  void OnNodesChanged();
  void Note(bool News::* what) { state_.news.*what = !queue_.empty(); }

  // Plans jobs until one fits, none is due or the steps are used up. `judged` gets those that
  // have their first verdict, or whose verdict has become Unknown or ceased to be. Without
  // `preempt`, nobody makes room.
  std::optional<Winner> Next(const Situation& situation, const Preempt& preempt,
                             std::vector<GroupKey>& judged, std::int64_t& steps);
  [[nodiscard]] Millis NextDue() const;
  // Whether the job may be about to get a plan, or another verdict.
  [[nodiscard]] bool IsUndecided(const GroupKey& key) const;

  [[nodiscard]] const JobQueue& queue() const { return queue_; }
  [[nodiscard]] const Reservations& reservations() const { return reservations_; }

  [[nodiscard]] State Save() const;
  // `ask_of` gives nothing for a job that does not wait.
  Status Restore(State state, const std::function<std::optional<Ask>(const GroupKey&)>& ask_of);

 private:
  struct Round {
    const Situation& situation;
    const Preempt& preempt;
    std::vector<GroupKey>& judged;
    std::int64_t& steps;
    Judge judge{situation, steps};
  };

  void MakeDue(const Turn& turn);
  void Reconsider(const Round& round);
  [[nodiscard]] bool CanHaveHelped(const News& news, const Ask& ask, const JobQueue::Line& line,
                                   const Round& round) const;
  [[nodiscard]] std::optional<Precedence> FirstDue(const Shares& shares) const;
  // Returns false if every job that goes before `due` has its reservation.
  bool ReserveBefore(const std::optional<Precedence>& due, Round& round);
  std::optional<Winner> Try(const Precedence& job, Round& round);
  void Reject(const JobQueue::Entry& entry, Judge::Rejection rejection, Millis deadline,
              Round& round);
  [[nodiscard]] bool MayPreempt(const Ask& ask, const JobQueue::Line& line,
                                const Round& round) const;
  // Whether it has a reservation whose start is not known.
  [[nodiscard]] bool HasSlipped(const GroupKey& key) const;
  void MakeRoom(const JobQueue::Entry& entry, const Precedence& job, Round& round);
  // Returns false once the job's victims are gone or spared, or have been waited for long enough.
  bool AwaitVictims(const Reservation& firm, const Situation& situation);
  void MoveToOwnLine(const GroupKey& key, bool own);

  JobQueue queue_;
  Reservations reservations_;
  State state_;  // But for those two.
};

}  // namespace muster
