#include "sim/history/summary.h"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

namespace muster::sim {
namespace {

// The least number of GPUs in each class of size.
constexpr std::array<Amount, 7> kSizes = {0, 1, 2, 9, 33, 129, 513};

std::size_t ClassOf(const PastJob& job) {
  return static_cast<std::size_t>(std::ranges::upper_bound(kSizes, job.Gpus()) - kSizes.begin() -
                                  1);
}

std::string LabelOf(std::size_t size) {
  if (size + 1 == kSizes.size()) return Concat(kSizes[size], " GPUs or more");
  const Amount most = kSizes[size + 1] - 1;
  return kSizes[size] == most ? CountOf(most, "GPU") : Concat(kSizes[size], " to ", most, " GPUs");
}

class Sample {
 public:
  void Add(const PastJob& job, const Fate& fate) {
    ++jobs_;
    if (fate.finished) waits_.push_back(fate.finished->start - job.submit);
  }

  // A percentile is the least wait that so many of the jobs do not exceed.
  Waits Summarize(std::string label) {
    Waits waits{std::move(label), jobs_, std::ssize(waits_)};
    if (waits_.empty()) return waits;
    std::ranges::sort(waits_);
    const auto percentile = [&](std::size_t p) {
      return waits_[(waits_.size() * p + 99) / 100 - 1];
    };
    waits.mean = std::reduce(waits_.begin(), waits_.end()) / waits.finished;
    waits.median = percentile(50);
    waits.p95 = percentile(95);
    waits.worst = waits_.back();
    return waits;
  }

 private:
  std::int64_t jobs_ = 0;
  std::vector<Millis> waits_;
};

std::optional<double> GpuUse(const std::vector<GpuCount>& counts, Millis end) {
  double used = 0;
  double total = 0;
  for (std::size_t i = 0; i < counts.size() && counts[i].at < end; ++i) {
    const Millis until = i + 1 < counts.size() ? std::min(counts[i + 1].at, end) : end;
    const auto length = static_cast<double>(until - counts[i].at);
    used += static_cast<double>(counts[i].used) * length;
    total += static_cast<double>(counts[i].total) * length;
  }
  return total > 0 ? std::optional(100 * used / total) : std::nullopt;
}

}  // namespace

Summary Summarize(const History& history, const Played& played) {
  Summary summary;
  Sample all;
  std::map<Symbol, Sample> by_queue;
  std::map<std::size_t, Sample> by_size;
  for (std::size_t i = 0; i < history.jobs.size(); ++i) {
    const PastJob& job = history.jobs[i];
    const Fate& fate = played.fates[i];
    for (Sample* sample : {&all, &by_queue[QueueOf(job)], &by_size[ClassOf(job)]})
      sample->Add(job, fate);
    if (fate.finished) summary.span = std::max(summary.span, fate.finished->end - history.start);
    summary.evictions += std::ssize(fate.evicted);
    for (const Stint& lost : fate.evicted) {
      summary.gpu_hours_lost +=
          static_cast<double>(job.Gpus()) * static_cast<double>(lost.end - lost.start) / kHour;
    }
  }
  summary.gpu_use = GpuUse(played.gpus, history.start + summary.span);
  summary.all = all.Summarize("all");
  for (auto& [queue, sample] : by_queue)
    summary.by_queue.push_back(sample.Summarize(Concat(queue)));
  for (auto& [size, sample] : by_size) summary.by_size.push_back(sample.Summarize(LabelOf(size)));
  return summary;
}

}  // namespace muster::sim
