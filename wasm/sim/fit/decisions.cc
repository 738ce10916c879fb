#include "sim/fit/decisions.h"

#include <algorithm>
#include <set>

#include "base/containers.h"

namespace muster::sim {
namespace {

GroupKey JobOf(const Pod& pod) {
  return pod.group.empty() ? GroupKey{pod.meta.name.ns, pod.meta.name.name}.Shown() : pod.group;
}

Prospect ProspectFor(GroupReason reason) {
  using enum GroupReason;
  switch (reason) {
    case kInvalidGroup:
    case kNeverFits:
    case kUnknownQueue:
    case kAboveLimit: return Prospect::kNever;
    case kDoesNotFit:
    case kQueueFull:
    case kRoomReserved:
    case kPreempting: return Prospect::kLater;
    default: return Prospect::kUnsure;
  }
}

}  // namespace

Decisions::Decisions(ClusterCopy& copy) : groups_(copy.All<protocol::GroupView>()) {
  for (const protocol::WaitingJob& job : copy.All<protocol::WaitingJob>()) waiting_[job.key] = job;
  for (const protocol::PodView& pod : copy.All<protocol::PodView>()) {
    if (!pod.planned_node.empty()) planned_nodes_[pod.uid] = pod.planned_node;
  }
  for (const protocol::JobNews& news : copy.news()) {
    if (news.event == protocol::JobNews::Event::kEvicted)
      victims_[news.other].push_back(news.key.DisplayName());
  }
}

JobAnswer Decisions::AnswerFor(const std::vector<const Pod*>& pods) const {
  JobAnswer answer;
  std::set<Symbol> nodes;
  std::set<GroupKey> waiting;
  for (const Pod* pod : pods) {
    const Symbol* node = Find(planned_nodes_, pod->meta.uid);
    if (node == nullptr) {
      waiting.insert(JobOf(*pod));
    } else {
      nodes.insert(*node);
      ++answer.placed;
    }
  }
  // A gang that has a plan starts, even if members above its minimum have to follow.
  const auto group = std::ranges::find(groups_, pods.front()->group, &protocol::GroupView::key);
  const bool is_gang = group != groups_.end() && group->min_count != 0;
  if (is_gang && answer.placed > 0) waiting.clear();
  for (const GroupKey& job : waiting) TellOfWait(answer, job);
  if (answer.placed > 0) answer.nodes.assign(nodes.begin(), nodes.end());
  return answer;
}

// Of several jobs that wait, the answer tells of the one that fares worst.
void Decisions::TellOfWait(JobAnswer& answer, const GroupKey& job) const {
  if (const auto* victims = Find(victims_, job))
    answer.victims.insert(answer.victims.end(), victims->begin(), victims->end());

  protocol::WaitingJob wait;
  const auto group = std::ranges::find(groups_, job, &protocol::GroupView::key);
  if (const protocol::WaitingJob* queued = Find(waiting_, job)) wait = *queued;
  else if (group != groups_.end())
    wait = {.reason = group->reason.value_or(wait.reason), .message = group->message};
  if (wait.reason == GroupReason::kPlacing)
    wait.message = "the planner has no verdict, so it would take what the scheduler finds";

  const Prospect starts = ProspectFor(wait.reason);
  if (std::pair(starts, wait.expected_start.value_or(kNever)) <=
      std::pair(answer.starts, answer.expected_start.value_or(kNever)))
    return;
  answer.starts = starts;
  answer.reason = NameOf(wait.reason);
  answer.message = wait.message;
  answer.expected_start = wait.expected_start;
  answer.nodes = wait.nodes;
  answer.blockers.clear();
  for (const GroupKey& blocker : wait.blockers) answer.blockers.push_back(blocker.DisplayName());
}

}  // namespace muster::sim
