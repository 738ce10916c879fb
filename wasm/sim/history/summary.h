// The figures of a report.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sim/history/outcome.h"

namespace muster::sim {

// From a job's submission to the start of the run that it finished.
struct Waits {
  std::string label;
  std::int64_t jobs = 0;
  std::int64_t finished = 0;  // Only these count in the figures.
  Millis mean = 0;
  Millis median = 0;
  Millis p95 = 0;
  Millis worst = 0;
};

struct Summary {
  Millis span = 0;                // From the history's start to the end of its last job.
  std::optional<double> gpu_use;  // In percent, over that span.
  std::int64_t evictions = 0;
  double gpu_hours_lost = 0;  // In runs that were evicted.
  // Their labels depend on the history alone.
  Waits all;
  std::vector<Waits> by_queue;
  std::vector<Waits> by_size;
};

// A job that names no queue is counted under its namespace.
inline Symbol QueueOf(const PastJob& job) {
  return job.queue.empty() ? job.Namespace() : job.queue;
}

Summary Summarize(const History& history, const Played& played);

}  // namespace muster::sim
