#include "plugin/node_state.h"

#include <algorithm>
#include <optional>

namespace muster::plugin {
namespace {

// The host never says that a pod has ended, so a reserved pod that no sample covers is dropped at
// the first of these limits. The last two hold even while the clock stands still.
constexpr Millis kLongestAssumption = kHour;
constexpr std::int64_t kLongestAssumptionInCycles = 50'000;
constexpr std::size_t kMostAssumedPods = 256;

// A sample from later than the clock shows that the clock is behind.
Millis LatestKnownTime(const Sample* fresh, Millis now) {
  return fresh != nullptr ? std::max(fresh->end, now) : now;
}

// While the clock is behind, a pod may have been placed at any time up to the next sample. So that
// sample dates the pod, and only a still later one can cover it.
void Redate(Millis& placed_at, bool& dated_by_later_sample, const Sample* fresh, Millis now) {
  const Millis latest = LatestKnownTime(fresh, now);
  if (placed_at > latest) {  // The sample that it was dated by has proved wrong, or is gone.
    placed_at = latest;
    dated_by_later_sample = false;
  } else if (!dated_by_later_sample && latest > std::max(placed_at, now) &&
             placed_at + kMeasuringLag > now) {
    placed_at = latest;
    dated_by_later_sample = true;
  }
}

}  // namespace

void NodeState::ReleaseIf(const auto& is_over) {
  const auto released = std::erase_if(assumed_, [&](AssumedPod& assumed) {
    const auto entry = load_.recent.find(assumed.uid);
    if (!is_over(assumed, entry->second)) return false;
    requested_.Count(entry->second.demand->requests, -1);
    load_.recent.erase(entry);
    return true;
  });
  if (released > 0 && assumed_.empty()) {
    assumed_.shrink_to_fit();
    load_.recent = HashMap<Symbol, RecentPod>();
  }
}

Status NodeState::Update(const NodeFields& node, Millis now) {
  capacity_ = node.capacity;
  allocatable_ = node.allocatable;
  if (annotation_ == node.load_annotation) return {};
  annotation_ = Symbol(node.load_annotation);
  const Result<Sample> sample = ParseLoadAnnotation(annotation_);
  Refresh(load_.sample, sample ? std::optional(*sample) : std::nullopt, now);
  if (sample || annotation_.empty()) return {};
  return std::unexpected(sample.error());
}

void NodeState::Reserve(const PodFields& pod, Moment now, Millis max_sample_age) {
  Unreserve(pod.uid);
  if (assumed_.size() == kMostAssumedPods) Unreserve(Symbol(assumed_[0].uid));
  const Sample* fresh = load_.FreshSample(now.time, max_sample_age);
  assumed_.push_back({.uid = pod.uid, .cycle = now.cycle});
  load_.recent[pod.uid] = {.demand = pod.demand, .at = LatestKnownTime(fresh, now.time)};
  requested_.Count(pod.demand->requests, +1);
}

void NodeState::Unreserve(const Symbol& uid) {
  if (!load_.recent.contains(uid)) return;
  ReleaseIf([&](const AssumedPod& assumed, RecentPod&) { return assumed.uid == uid; });
}

void NodeState::Settle(Moment now, Millis max_sample_age) {
  const Sample* fresh = load_.FreshSample(now.time, max_sample_age);
  for (AssumedPod& assumed : assumed_) {
    Redate(load_.recent[assumed.uid].at, assumed.dated_by_later_sample, fresh, now.time);
  }
  ReleaseIf([&](const AssumedPod& assumed, const RecentPod& pod) {
    return (fresh != nullptr && HasSettled(pod, fresh, now.time)) ||
           now.time - pod.at >= kLongestAssumption ||
           now.cycle - assumed.cycle >= kLongestAssumptionInCycles;
  });
}

}  // namespace muster::plugin
