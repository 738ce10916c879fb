// Who may be evicted for a job.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "queue/job_queue.h"
#include "queue/situation.h"

namespace muster {

// Pods that go together: all of a job, or one member that it can spare.
struct Candidate {
  std::vector<const Pod*> pods;
  GroupKey job;
  Symbol queue;
  bool is_whole = false;
  // A lower one goes first, at whatever cost: a job that has overrun, and then by priority.
  std::int64_t tier = 0;
  double cost = 0;  // The work that is lost.
};

struct Candidates {
  std::vector<Candidate> all;  // By tier, and then by cost.
  Millis more_at = kNever;     // When a job ceases to be spared.
  Millis overrun_at = kNever;  // When one may next overrun.
};

// Until when a job is spared although the rules allow its eviction. 0 if it is not.
using SparedUntil = std::function<Millis(const GroupKey& job)>;

// Each may be evicted if it is the only one. Allowances say which may go together.
Candidates CandidatesFor(const JobQueue::Entry& preemptor, bool is_within_guarantee,
                         const Situation& situation, const SparedUntil& spared_until);

}  // namespace muster
