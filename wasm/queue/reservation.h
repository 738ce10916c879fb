#pragma once

#include <algorithm>
#include <cstdint>
#include <expected>
#include <vector>

#include "queue/job_queue.h"
#include "queue/situation.h"

namespace muster {

// Past its grace period. After that a victim is taken to be stuck, and others may be chosen.
inline constexpr Millis kLongestWaitForVictim = 5 * kMinute;

// A wait with no known end holds room for a period, lets others in for as long, and then starts
// over with twice the period. So a pod that never ends idles nodes half of the time, and one that
// runs long is outwaited.
struct Patience {
  Millis since = 0;
  std::int32_t lapses = 0;
  bool is_lapsed = false;

  [[nodiscard]] Millis Period(Millis first) const {
    return Backoff{.first = first, .factor = 2, .longest = 365 * kDay}.After(lapses);
  }
};

// Room and quota that are kept for a job that waits.
struct Reservation {
  Turn turn;
  Symbol queue;
  std::uint32_t pool = 0;
  Usage request;
  Footprint room;               // None while it waits for quota.
  std::vector<Symbol> awaited;  // The UIDs of the pods that must end. The last to end comes first.
  Millis start = kNever;        // Unless that is known.
  // What the queue's later jobs may still use by then, of each resource that is capped.
  ResourceList headroom;
  // A firm one has this instead: what the queue's use and its firm reservations must stay within.
  ResourceList cap;
  Patience patience;
  // Its room is being made by preemption. It stays where it is, and is kept from every other job.
  bool is_firm = false;

  // It is worked out again from this time on, and after a change from the second.
  Millis review_at = kNever;
  Millis rests_until = 0;

  // Whether a job that ends by then would be in its way.
  [[nodiscard]] bool IsOutlastedBy(Millis end) const {
    return !patience.is_lapsed && (is_firm || start == kNever || end > start);
  }
  // Whether a firm one counts on a pod that has been spared since, by this preemption or another.
  [[nodiscard]] bool AwaitsSparedPod(const Cache& cache) const;
  // Whether a pod that has left the node early, and was to stay until `end`, may change it.
  [[nodiscard]] bool MayGainFrom(const Symbol& node, Millis end, const Job& job,
                                 const Situation& situation) const;
  // Adds what a job that outlasts it must leave free now: its room, less what will be freed in
  // time.
  void AddKept(const Situation& situation, Footprint& kept) const;
};

// For a job that contends. `earlier` is the reservation that it has or takes over, or null, and
// `barred` are the nodes of those that go before it. The error is as that of SoonestRoom.
std::expected<Reservation, const Pod*> Reserve(const JobQueue::Entry& entry, const Verdict& verdict,
                                               const Reservation* earlier,
                                               const HashSet<Symbol>& barred,
                                               const Situation& situation, std::int64_t& steps);

}  // namespace muster
