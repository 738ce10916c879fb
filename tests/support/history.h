// Made-up histories of GPU jobs, and an ideal to hold Muster's queue against.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace muster::test {

inline constexpr std::int64_t kGpusOfNode = 8;

// Times are in seconds.
struct MadeUpJob {
  std::int64_t submit = 0;
  std::int64_t duration = 0;
  std::int64_t run_time = 0;
  std::int64_t gpus = 0;  // Of all its pods.
};

// Jobs of 1 to 64 GPUs that come at random, 2,500 a day, and ask for `load` percent of the nodes.
// Each states a run time of up to twice its duration.
std::vector<MadeUpJob> MakeUpJobs(std::int64_t count, std::int64_t nodes, std::int64_t load,
                                  std::uint64_t seed = 1);

// For `--jobs`, with at most so many GPUs in a pod.
std::string JobsAsCsv(const std::vector<MadeUpJob>& jobs, std::int64_t gpus_of_pod = kGpusOfNode);
std::string GpuNodesAsJson(std::int64_t nodes);

struct Service {
  double gpu_use = 0;  // In percent, from the first submission to the last end.
  double mean_wait = 0;
};

// EASY backfill on one pool of GPUs: jobs start in order, and a later one only if, going by the run
// times, it does not delay the first that waits.
Service EasyBackfill(const std::vector<MadeUpJob>& jobs, std::int64_t gpus);

}  // namespace muster::test
