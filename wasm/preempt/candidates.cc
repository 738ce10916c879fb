#include "preempt/candidates.h"

#include <algorithm>
#include <limits>
#include <tuple>

namespace muster {
namespace {

// Starting again is work too, so of two jobs that are about as young the smaller goes.
constexpr Millis kRestart = 5 * kMinute;

// A device is taken to be worth more than any node's CPUs.
double CostOf(const Pod& pod, Millis now) {
  const ResourceList& requests = pod.demand().requests;
  const double size =
      static_cast<double>(requests.Extended()) + static_cast<double>(requests.cpu() + 1) / 1e6;
  return size * static_cast<double>(std::max<Millis>(now - pod.Started(), 0) + kRestart);
}

class Finder {
 public:
  Finder(const JobQueue::Entry& preemptor, bool is_within_guarantee, const Situation& situation,
         const SparedUntil& spared_until)
      : turn_(preemptor.turn),
        queue_(preemptor.ask->queue),
        is_within_guarantee_(is_within_guarantee),
        situation_(situation),
        spared_until_(spared_until) {}

  Candidates Run() {
    for (const auto& [name, pod] : situation_.cache.pods()) {
      if (pod->membership.key.empty() && Runs(*pod)) AddJob({pod}, /*has_spares=*/false);
    }
    for (const auto& [key, group] : situation_.groups.groups()) {
      if (key != turn_.job) AddGroup(key, group);
    }
    std::ranges::sort(found_.all, {}, [](const Candidate& each) {
      return std::tie(each.tier, each.cost, each.is_whole, each.pods.front()->ref.name);
    });
    return std::move(found_);
  }

 private:
  static bool Runs(const Pod& pod) { return pod.bound() && !pod.finished() && !pod.IsLeaving(); }

  void AddGroup(const GroupKey& key, const Group& group) {
    if (group.count[Stage::kBound] == 0) return;
    std::vector<const Pod*> running;
    bool is_starting = false;
    for (const Pod* pod : situation_.groups.MembersOf(group)) {
      if (Runs(*pod)) running.push_back(pod);
      is_starting = is_starting || situation_.accounts.UseOf(pod->ref.uid) == Use::kHeld;
    }
    if (running.empty() || is_starting) return;
    const Minimum minimum = situation_.groups.MinimumOf(key, group);
    if (minimum.kind == Minimum::Kind::kNoGang) {
      for (const Pod* pod : running) AddJob({pod}, /*has_spares=*/false);
    } else {
      AddJob(running, minimum.kind == Minimum::Kind::kGang && group.Running() > minimum.count);
    }
  }

  void AddJob(const std::vector<const Pod*>& pods, bool has_spares) {
    const Symbol queue = situation_.accounts.QueueOf(pods.front()->ref.uid);
    std::int32_t priority = std::numeric_limits<std::int32_t>::min();
    Millis safe_until = 0;
    for (const Pod* pod : pods) {
      if (pod->terms->is_protected || situation_.accounts.QueueOf(pod->ref.uid) != queue) return;
      priority = std::max(priority, pod->priority);
      if (situation_.settings.min_run_time > 0)  // A start is known only to the second.
        safe_until =
            std::max(safe_until, pod->Started() + kSecond + situation_.settings.min_run_time);
    }
    const bool overruns =
        std::ranges::any_of(pods, [&](const Pod* pod) { return HasOverrunItsTurn(*pod); });
    const bool yields = queue == queue_
                            ? priority < turn_.priority || (overruns && priority == turn_.priority)
                            : !queue.empty() && is_within_guarantee_;
    if (!yields) return;
    const GroupKey job = pods.front()->ShownJob();
    safe_until = std::max(safe_until, spared_until_(job));
    if (safe_until > situation_.now) {
      found_.more_at = std::min(found_.more_at, safe_until);
      return;
    }

    Candidate whole{pods, job, queue, true,
                    overruns ? std::numeric_limits<std::int64_t>::min() : priority};
    for (const Pod* pod : pods) {
      const double cost = CostOf(*pod, situation_.now);
      whole.cost += cost;
      if (has_spares) found_.all.push_back({{pod}, job, queue, false, whole.tier, cost});
    }
    found_.all.push_back(std::move(whole));
  }

  // It came after the preemptor, and so was let in for the run time that it stated.
  bool HasOverrunItsTurn(const Pod& pod) {
    if (pod.created < turn_.created) return false;
    const Stay stay = StayOf(pod, situation_.groups, situation_.now);
    if (stay.end != kNever)
      found_.overrun_at = std::min(found_.overrun_at, stay.end + Stay::kTolerance);
    return stay.ending == Stay::Ending::kOverdue;
  }

  const Turn& turn_;
  const Symbol& queue_;
  bool is_within_guarantee_;
  const Situation& situation_;
  const SparedUntil& spared_until_;
  Candidates found_;
};

}  // namespace

Candidates CandidatesFor(const JobQueue::Entry& preemptor, bool is_within_guarantee,
                         const Situation& situation, const SparedUntil& spared_until) {
  return Finder(preemptor, is_within_guarantee, situation, spared_until).Run();
}

}  // namespace muster
