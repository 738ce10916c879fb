#include "sim/checks/referee.h"

#include <algorithm>

#include "sim/checks/evictions.h"

namespace muster::sim {
namespace {

// The scheduler's longest back-off, and the writes.
constexpr Millis kTimeToStart = 15 * kSecond;
// From the choice of victims to their deletion.
constexpr Millis kTimeToEvict = kSecond;

// Ages are known only to the second.
std::pair<std::int64_t, Millis> TurnOf(const Pod& pod) {
  return {-std::int64_t{pod.priority.value_or(0)}, pod.meta.created / kSecond};
}

}  // namespace

void Referee::OnPod(Change change, const Pod& pod) {
  if (!is_on_) return;
  const Millis now = agenda_.now();
  if (first_ && pod.waiting() && pod.Job() != first_->job && change == Change::kAdded &&
      TurnOf(pod) <= first_->turn)
    first_.reset();
  if (change != Change::kDeleted && pod.takes_room()) {
    if (bound_at_.try_emplace(pod.meta.uid, now).second) OnBound(pod);
  } else if (bound_at_.erase(pod.meta.uid) != 0) {
    if (!pod.terminating()) just_ended_.emplace_back(now, pod);
  } else if (change == Change::kDeleted && !pod.bound()) {
    preemptors_.erase(pod.Job());
    if (first_ && first_->job == pod.Job()) first_.reset();
  }
}

void Referee::OnBound(const Pod& pod) {
  CheckLimit(pod);
  CheckDeadlines();
  preemptors_.erase(pod.Job());
  if (first_ && (first_->job == pod.Job() || TurnOf(pod) <= first_->turn)) first_.reset();
}

void Referee::CheckLimit(const Pod& pod) {
  const Queue queue = QueueOf(pod, settings_);
  Account used;
  for (const auto& [name, other] : server_.pods()) {
    if (other.takes_room() && QueueOf(other, settings_).name == queue.name)
      used.Add(*other.shape.demand);
  }
  queue.limit.Each([&](std::string_view resource, Amount limit) {
    if (used.Of(resource) > limit)
      Foul(Concat(pod.Family(), " takes ", queue.name, " above its limit of ", resource));
  });
}

void Referee::OnNews(const protocol::JobNews& news) {
  if (!is_on_ || news.event != protocol::JobNews::Event::kEvicted) return;
  const Millis now = agenda_.now();
  std::erase_if(just_ended_, [&](const auto& ended) { return ended.first + kTimeToEvict < now; });
  Eviction eviction{news.key, news.other, settings_};
  Millis grace = 0;
  for (const auto& [name, pod] : server_.pods()) {
    if (pod.waiting() && pod.Job() == news.other) eviction.preemptors_pods.push_back(&pod);
    if (pod.runs()) eviction.running.push_back(&pod);
    if (pod.takes_room()) grace = std::max(grace, pod.spec->grace);
  }
  for (const auto& [at, pod] : just_ended_) eviction.running.push_back(&pod);
  if (const auto fault = FaultOf(eviction, server_))
    Foul(Concat(news.key.DisplayName(), " is evicted, but ", *fault));
  if (!eviction.preemptors_pods.empty()) preemptors_[news.other] = now + grace + kTimeToStart;
  first_.reset();
}

// With several queues, who is first changes with their shares. And a preemptor passes everyone.
void Referee::Audit(const PodFilter& waits) {
  if (!is_on_) return;
  CheckDeadlines();
  const std::vector<WaitingJob> jobs = WaitingJobs(server_, waits);
  const WaitingJob* first = nullptr;
  for (const WaitingJob& job : jobs) {
    Accounts nothing;
    if (HasRoom(job, server_, nothing) != true) continue;
    if (first == nullptr || TurnOf(job.first()) < TurnOf(first->first())) first = &job;
  }
  const auto start = first != nullptr ? EarliestStart(*first) : std::nullopt;
  if (!start || !settings_.queues.empty() || !preemptors_.empty()) return first_.reset();
  if (!first_ || first_->job != first->first().Job())
    first_ = {first->first().Job(), TurnOf(first->first()), *start + kTimeToStart};
}

void Referee::CheckDeadlines() {
  const Millis now = agenda_.now();
  if (first_ && first_->by < now) {
    Foul(Concat(first_->job.DisplayName(), " is first, and starts later than it had room"));
    first_.reset();
  }
  std::erase_if(preemptors_, [&](const auto& entry) {
    if (entry.second >= now) return false;
    Foul(Concat(entry.first.DisplayName(), " has evicted others in vain"));
    return true;
  });
}

std::optional<Millis> Referee::EarliestStart(const WaitingJob& job) const {
  std::multimap<Millis, const Pod*> ends;
  for (const auto& [name, pod] : server_.pods()) {
    const Millis* began = Find(bound_at_, pod.meta.uid);
    if (began == nullptr) continue;
    if (pod.terms->run_time == 0) return std::nullopt;
    ends.emplace(*began + pod.terms->run_time, &pod);
  }
  if (!ends.empty() && ends.begin()->first < agenda_.now()) return std::nullopt;
  Accounts used = UsedByBoundPods(server_);
  if (HasRoom(job, server_, used) == true) return agenda_.now();
  for (const auto& [end, pod] : ends) {
    used[pod->node].Remove(*pod->shape.demand);
    if (HasRoom(job, server_, used) == true) return end;
  }
  return std::nullopt;
}

void Referee::Foul(std::string_view what) {
  fouls_.push_back(Concat("at ", FormatElapsed(agenda_.elapsed()), " ", what));
}

}  // namespace muster::sim
