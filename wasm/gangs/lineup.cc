#include "gangs/lineup.h"

#include <algorithm>
#include <utility>

#include "base/check.h"
#include "base/text.h"

namespace muster {

// Reading a job off its members waits for the next planning, so that a large gang's many changes
// cost that once.
void Lineup::Enter(const GroupKey& key, Millis now) {
  const auto turn = queue_.Remove(key);
  state_.unfiled.try_emplace(key, turn ? turn->since : now);
}

void Lineup::Leave(const GroupKey& key) {
  state_.unfiled.erase(key);
  queue_.Remove(key);
  if (empty()) state_ = {};
}

void Lineup::OnRoomFreed(const Symbol& node) {
  constexpr std::size_t kMostWorthTelling = 32;
  if (queue_.empty() || state_.much_is_freed) return;
  state_.freed_nodes.insert(node);
  state_.much_is_freed = state_.freed_nodes.size() > kMostWorthTelling;
}

void Lineup::OnNodesChanged() { state_.nodes_have_changed = !queue_.empty(); }

std::optional<Lineup::Winner> Lineup::PlanNext(Millis now, std::int64_t& steps) {
  for (const auto& [key, since] : std::exchange(state_.unfiled, {})) {
    queue_.Add(TurnOf(groups_, key, since), Interned(job_of_(key)));
    groups_.MarkChanged(key);  // It may have joined a line that has a verdict.
  }
  if (HasNews()) ReconsiderVerdicts();
  if (state_.next_announcement <= now) {
    state_.next_announcement = kNever;
    Announce(queue_.AnnounceAll());
  }

  while (steps > 0) {
    const auto head = queue_.Next();
    if (!head) break;
    auto plan = planner_.PlanFor(*head->job, now, steps);
    if (plan) return Winner{head->turn, std::move(*plan)};
    Announce(queue_.SetVerdict(head->job, std::move(plan.error())));

    // New figures cost a write for each waiting pod, and get two writes a second.
    const JobQueue::Line& line = Checked(queue_.LineOf(head->turn.job));
    if (line.announced != Checked(line.verdict).why && state_.next_announcement == kNever)
      state_.next_announcement = now + 10 * kSecond + groups_.waiting_pods() * kSecond / 2;
  }
  return std::nullopt;
}

Millis Lineup::NextDue() const {
  return !state_.unfiled.empty() || HasNews() || queue_.Next() ? 0 : state_.next_announcement;
}

const JobQueue::Line* Lineup::VerdictOn(const GroupKey& key) const {
  const JobQueue::Line* line = queue_.LineOf(key);
  return line != nullptr && line->verdict ? line : nullptr;
}

bool Lineup::IsUndecided(const GroupKey& key) const {
  const JobQueue::Line* line = queue_.LineOf(key);
  return line == nullptr || line->is_due || HasNews();
}

Lineup::State Lineup::Save() const {
  State state = state_;
  state.lines = queue_.Save();
  return state;
}

Status Lineup::Restore(const State& state, const std::function<bool(const GroupKey&)>& waits) {
  state_ = state;
  for (const auto& [key, since] : state_.unfiled) {
    if (!waits(key)) return Inconsistent(Quote(key.DisplayName()), " is queued, but does not wait");
  }
  for (const JobQueue::Line& line : std::exchange(state_.lines, {})) {
    Interned<Job> job;
    for (const Turn& turn : line.turns) {
      if (!waits(turn.job) || Has(turn.job))
        return Inconsistent(Quote(turn.job.DisplayName()), " is queued twice, or does not wait");
      job = Interned(job_of_(turn.job));
      queue_.Add(turn, job);
    }
    if (!line.turns.empty()) queue_.RestoreVerdict(job, line);
  }
  return {};
}

void Lineup::ReconsiderVerdicts() {
  queue_.Reconsider([&](const Job& job, const Verdict& verdict) {
    return state_.nodes_have_changed || (verdict.kind == Verdict::Kind::kDoesNotFit &&
                                         (state_.much_is_freed || FitsOnFreedNode(job)));
  });
  state_.freed_nodes.clear();
  state_.much_is_freed = state_.nodes_have_changed = false;
}

bool Lineup::FitsOnFreedNode(const Job& job) const {
  return std::ranges::any_of(state_.freed_nodes, [&](const Symbol& node) {
    return std::ranges::any_of(job.pod_sets, [&](const Job::PodSet& set) {
      return !WhyNotFit(set.kind.shape, cache_.FindNodeInfo(node), claims_.UsageOf(node));
    });
  });
}

bool Lineup::HasNews() const { return state_.nodes_have_changed || !state_.freed_nodes.empty(); }

void Lineup::Announce(const std::vector<GroupKey>& jobs) {
  for (const GroupKey& key : jobs) groups_.MarkChanged(key);
}

}  // namespace muster
