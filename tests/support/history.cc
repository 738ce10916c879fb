#include "support/history.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <list>
#include <map>

#include "base/jitter.h"
#include "base/text.h"

namespace muster::test {
namespace {

struct Size {
  std::int64_t gpus;
  double share;
};
constexpr std::array<Size, 7> kSizes = {
    {{1, 0.40}, {2, 0.15}, {4, 0.12}, {8, 0.15}, {16, 0.09}, {32, 0.06}, {64, 0.03}}};

class Pool {
 public:
  explicit Pool(std::int64_t gpus) : free_(gpus) {}

  void Submit(const MadeUpJob& job) { waiting_.push_back(&job); }
  [[nodiscard]] std::int64_t NextEnd() const {
    return running_.empty() ? INT64_MAX : running_.begin()->first;
  }
  [[nodiscard]] std::int64_t waited() const { return waited_; }

  void RunAt(std::int64_t now) {
    for (; NextEnd() <= now; running_.erase(running_.begin()))
      free_ += running_.begin()->second.gpus;
    while (!waiting_.empty() && waiting_.front()->gpus <= free_) Start(waiting_.begin(), now);
    if (waiting_.empty()) return;

    auto [reserved_for, spare] = ReservationOf(*waiting_.front());
    for (auto next = std::next(waiting_.begin()); next != waiting_.end();) {
      const auto job = next++;
      const bool outlasts = now + (*job)->run_time > reserved_for;
      if ((*job)->gpus > free_ || (outlasts && (*job)->gpus > spare)) continue;
      if (outlasts) spare -= (*job)->gpus;
      Start(job, now);
    }
  }

 private:
  struct Running {
    std::int64_t expected_end;
    std::int64_t gpus;
  };

  // When it can start, and how many GPUs it then leaves over.
  [[nodiscard]] std::pair<std::int64_t, std::int64_t> ReservationOf(const MadeUpJob& job) const {
    std::map<std::int64_t, std::int64_t> freed;
    for (const auto& [end, running] : running_) freed[running.expected_end] += running.gpus;
    std::int64_t free = free_;
    for (const auto& [at, gpus] : freed) {
      free += gpus;
      if (free >= job.gpus) return {at, free - job.gpus};
    }
    return {INT64_MAX, 0};
  }

  void Start(std::list<const MadeUpJob*>::iterator job, std::int64_t now) {
    running_.emplace(now + (*job)->duration, Running{now + (*job)->run_time, (*job)->gpus});
    free_ -= (*job)->gpus;
    waited_ += now - (*job)->submit;
    waiting_.erase(job);
  }

  std::int64_t free_;
  std::int64_t waited_ = 0;
  std::list<const MadeUpJob*> waiting_;
  std::multimap<std::int64_t, Running> running_;  // By their true end.
};

}  // namespace

std::vector<MadeUpJob> MakeUpJobs(std::int64_t count, std::int64_t nodes, std::int64_t load,
                                  std::uint64_t seed) {
  constexpr double kMeanGap = 24.0 * 3600 / 2500;
  Jitter random{seed};
  const auto uniform = [&] { return std::ldexp(static_cast<double>(random.Next() >> 11), -53); };
  const auto exponential = [&](double mean) { return -mean * std::log1p(-uniform()); };
  double mean_gpus = 0;
  for (const auto& [gpus, share] : kSizes) mean_gpus += static_cast<double>(gpus) * share;
  const double mean_duration =
      static_cast<double>(nodes * kGpusOfNode * load) / 100 * kMeanGap / mean_gpus;

  std::vector<MadeUpJob> jobs;
  for (double now = 0; std::ssize(jobs) < count; now += exponential(kMeanGap)) {
    const auto* size = kSizes.begin();
    for (double rest = uniform(); rest >= size->share && size != &kSizes.back();)
      rest -= size++->share;
    const double duration = 0.1 * mean_duration + exponential(0.9 * mean_duration);
    jobs.push_back({std::llround(now), std::llround(duration),
                    std::llround(duration * (1 + uniform())), size->gpus});
  }
  return jobs;
}

std::string JobsAsCsv(const std::vector<MadeUpJob>& jobs, std::int64_t gpus_of_pod) {
  std::string text = "name,submit,duration,pods,gpus,run-time\n";
  std::int64_t number = 0;
  for (const auto& [submit, duration, run_time, gpus] : jobs) {
    const std::int64_t each = std::min(gpus, gpus_of_pod);
    text += Concat("job-", ++number, ",", submit, ",", duration, ",", gpus / each, ",", each, ",",
                   run_time, "\n");
  }
  return text;
}

std::string GpuNodesAsJson(std::int64_t nodes) {
  std::string text;
  for (std::int64_t i = 1; i <= nodes; ++i) {
    text += Concat(R"({"kind":"Node","metadata":{"name":"gpu-)", i,
                   R"("},"status":{"allocatable":{"cpu":"96","memory":"1Ti","nvidia.com/gpu":)",
                   kGpusOfNode, "}}}\n");
  }
  return text;
}

Service EasyBackfill(const std::vector<MadeUpJob>& jobs, std::int64_t gpus) {
  Pool pool(gpus);
  std::int64_t now = 0;
  std::int64_t work = 0;
  for (auto next = jobs.begin(); next != jobs.end() || pool.NextEnd() != INT64_MAX;) {
    now = std::min(next != jobs.end() ? next->submit : INT64_MAX, pool.NextEnd());
    for (; next != jobs.end() && next->submit <= now; ++next) {
      pool.Submit(*next);
      work += next->gpus * next->duration;
    }
    pool.RunAt(now);
  }
  return {100 * static_cast<double>(work) / static_cast<double>(gpus * (now - jobs.front().submit)),
          static_cast<double>(pool.waited()) / static_cast<double>(jobs.size())};
}

}  // namespace muster::test
