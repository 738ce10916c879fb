#include "queue/ask.h"

#include <algorithm>
#include <tuple>

namespace muster {
namespace {

Ask::Size SizeOf(const Job& job) {
  Ask::Size size{Interned(job)};
  for (const Job::PodSet& set : job.pod_sets) size.request.Count(*set.kind.shape.demand, set.count);
  return size;
}

Job WithoutSpares(Job job) {
  std::vector<Job::PodSet*> largest_first;
  std::int32_t spare = -job.needed;
  for (Job::PodSet& set : job.pod_sets) {
    largest_first.push_back(&set);
    spare += set.count;
  }
  std::ranges::sort(largest_first, std::greater(), [](const Job::PodSet* set) {
    const ResourceList& requests = set->kind.shape.demand->requests;
    return std::tuple(requests.Extended(), requests.cpu(), requests.memory(), set);
  });
  for (Job::PodSet* set : largest_first) {
    const std::int32_t dropped = std::clamp(spare, 0, set->count - set->at_least);
    set->count -= dropped;
    spare -= dropped;
  }
  return job;
}

}  // namespace

Ask Ask::For(const Job& job) { return {SizeOf(job), SizeOf(WithoutSpares(job))}; }

}  // namespace muster
