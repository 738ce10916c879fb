#include "sim/checks/verdicts.h"

#include <algorithm>

namespace muster::sim {
namespace {

using protocol::GroupView;

// The planner knows rules that the search does not: affinity to peers, and a PodGroup's topology.
bool IsBeyondSearch(const WaitingJob& job) {
  return job.first().group.source == GroupSource::kSchedulingGroup ||
         std::ranges::any_of(job.waiting, [](const Pod* pod) {
           const Constraints& constraints = *pod->shape.constraints;
           return !constraints.beside_peers.empty() || !constraints.apart_from_peers.empty();
         });
}

// A gang that waits with no verdict, or needs none, tells how many members are placed.
bool IsSaidNotToFit(const GroupView& group) {
  return group.state == "waiting" &&
         (group.reason == GroupReason::kDoesNotFit || group.reason == GroupReason::kNeverFits) &&
         !group.message.contains(" placed");
}

class Auditor {
 public:
  Auditor(std::span<const GroupView> groups, const ApiServer& server, const PodFilter& is_ours,
          Checks& checks)
      : groups_(groups), server_(server), checks_(checks), jobs_(WaitingJobs(server, is_ours)) {
    for (const auto& [name, pod] : server.pods()) {
      const Symbol node = checks.ReservedNodeOf(pod.meta.uid);
      if (!node.empty() && !pod.bound()) bound_or_reserved_[node].Add(*pod.shape.demand);
    }
  }

  void Run() {
    for (const WaitingJob& job : jobs_) {
      const auto group = std::ranges::find(groups_, job.first().group, &GroupView::key);
      if (group == groups_.end() || group->min_count != job.first().minimum) continue;
      if (IsBeyondSearch(job)) continue;
      if (group->held > 0) CheckHolding(job, *group);
      if (IsSaidNotToFit(*group)) CheckVerdict(job, *group);
    }
  }

 private:
  void CheckHolding(const WaitingJob& job, const GroupView& group) {
    // Members that wait for another scheduler, or are being bound, may be all that it lacks.
    if (std::ssize(job.waiting) != group.counts[Stage::kPending] + group.held.value_or(0)) return;
    if (std::ssize(job.waiting) < job.needed || HasRoom(job, server_, bound_) != false) return;
    checks_.Fail(Promise::kNothingHeldInVain,
                 Concat(job.first().Family(), " does not fit, but holds ",
                        CountOf(group.held.value_or(0), "pod")));
  }

  void CheckVerdict(WaitingJob job, const GroupView& group) {
    const auto is_being_bound = [&](const Pod* pod) {
      return !checks_.ReservedNodeOf(pod->meta.uid).empty();
    };
    if (std::ranges::any_of(job.waiting, is_being_bound)) return;
    // The module may know that some of them, such as a head, cannot be done without.
    if (job.IsMixed())
      job.needed = std::max(job.needed, static_cast<std::int32_t>(job.waiting.size()));

    Accounts own;
    for (const Pod* pod : job.running) own[pod->node].Add(*pod->shape.demand);
    const bool is_wrong =
        group.message.contains("never fits")
            ? HasRoom(job, server_, own) == true
            : HasRoom(job, server_, bound_or_reserved_) == true && !MayRoomBeClaimed();
    if (!is_wrong) return;
    checks_.Fail(Promise::kTrueVerdict,
                 Concat(job.first().Family(), " has room, but is told \"", group.message, "\""));
  }

  // The module does not show its claims, nor the state of a pod that is in no group.
  bool MayRoomBeClaimed() {
    const auto is_lone_and_fits = [&](const WaitingJob& job) {
      return job.first().group.empty() && HasRoom(job, server_, bound_or_reserved_) == true;
    };
    return std::ranges::count(groups_, "claimed", &GroupView::state) != 0 ||
           std::ranges::any_of(jobs_, is_lone_and_fits);
  }

  std::span<const GroupView> groups_;
  const ApiServer& server_;
  Checks& checks_;
  std::vector<WaitingJob> jobs_;
  Accounts bound_ = UsedByBoundPods(server_);
  Accounts bound_or_reserved_ = bound_;
};

}  // namespace

bool IsSmall(const ApiServer& server) {
  return server.nodes().size() <= 100 && server.pods().size() <= 1000;
}

void CheckVerdicts(std::span<const GroupView> groups, const ApiServer& server,
                   const PodFilter& is_ours, Checks& checks) {
  Auditor(groups, server, is_ours, checks).Run();
}

}  // namespace muster::sim
