#include "gangs/lineup.h"

#include <algorithm>

#include "gangs/roster.h"

namespace muster {

using News = Dispatcher::News;

Lineup::Lineup(const Cache& cache, GroupManager& groups, const Claims& claims,
               const Planner& planner, const GangSettings& settings, AskOf ask_of)
    : cache_(cache),
      groups_(groups),
      planner_(planner),
      settings_(settings),
      ask_of_(std::move(ask_of)),
      room_(cache, groups, claims),
      accounts_(cache, groups, claims, settings.queue) {}

// Reading a job off its members waits for the next planning, so that a large gang's many changes
// cost that once. One that holds a reservation would lose it meanwhile.
void Lineup::Enter(const GroupKey& key, Millis now) {
  if (const Reservation* own = dispatcher_.reservations().Of(key)) File(key, own->turn.since);
  else Unfile(key, now);
}

void Lineup::File(const GroupKey& key, Millis since) {
  dispatcher_.Add({TurnOf(groups_, key, since), Interned(ask_of_(key))});
}

void Lineup::Unfile(const GroupKey& key, Millis now) {
  const JobQueue::Entry* entry = dispatcher_.queue().EntryOf(key);
  unfiled_.try_emplace(key, entry != nullptr ? entry->turn.since : now);
  dispatcher_.Remove(key);
}

void Lineup::Leave(const GroupKey& key) {
  unfiled_.erase(key);
  dispatcher_.Remove(key);
  bulletin_.Forget(key);
  journal_.OnLeftQueue(key);
}

void Lineup::OnPodChanged(const Pod* before, const Pod* after, const Symbol& claimed, Millis now) {
  Recharge(Checked(after != nullptr ? after : before).ref.uid);
  if (after == nullptr) journal_.OnPodDeleted(before->ref.uid);
  if (dispatcher_.queue().empty()) return;
  const auto [freed, taken] = RoomChangeOf(before, after);
  if (!freed.empty()) {
    dispatcher_.OnPodLeft(freed, StayOf(*before, groups_, now).end, SituationAt(now));
    if (before->terms->is_service) dispatcher_.Note(&News::service_has_left);
  }
  if (!taken.empty() && taken != claimed) OnClaimed(*after, taken, now);

  if (before == nullptr || after == nullptr || !after->bound()) return;
  const auto what_ends_it = [](const Pod& pod) {
    return std::tuple(pod.terms, pod.gone_by, pod.IsLeaving());
  };
  if (what_ends_it(*before) == what_ends_it(*after)) return;
  dispatcher_.OnEndChanged();
  if (before->terms->is_service) dispatcher_.Note(&News::service_has_left);
  if (settings_.Preempts()) dispatcher_.Note(&News::shares_have_moved);
  bulletin_.OnChange(now);
}

void Lineup::Recharge(const Symbol& uid) {
  const bool matters = !settings_.queue.queues.empty() || settings_.Preempts();
  if (accounts_.Update(uid) && matters) dispatcher_.Note(&News::shares_have_moved);
}

void Lineup::OnClaimed(const Pod& pod, const Symbol& node, Millis now) {
  Recharge(pod.ref.uid);
  dispatcher_.OnRoomTaken(node, accounts_.QueueOf(pod.ref.uid), StayOf(pod, groups_, now).end);
  if (!empty()) bulletin_.OnChange(now);
}

void Lineup::OnSettingsChanged() {
  accounts_.Rebuild(settings_.planning);
  journal_.OnQueuesChanged(accounts_.shares());
  for (const JobQueue::Line& line : dispatcher_.Save().lines) {
    for (const Turn& turn : line.turns) Unfile(turn.job, turn.since);
  }
}

std::optional<Dispatcher::Winner> Lineup::PlanNext(Millis now, const Restraints& restraints,
                                                   std::int64_t& steps) {
  // A job may join a line that has a verdict.
  std::vector<GroupKey> judged;
  for (const auto& [key, since] : std::exchange(unfiled_, {})) {
    File(key, since);
    if (VerdictOn(key) != nullptr) judged.push_back(key);
  }

  const Situation situation = SituationAt(now);
  const auto preempt = [&](const JobQueue::Entry& entry, const Reservations::Duty& duty,
                           std::int64_t& left) {
    Victims victims = ChooseVictims(entry, duty, situation, restraints, left);
    if (victims.pods.empty()) return victims.preemption;
    eviction_ = {entry.turn.job, std::move(victims.pods)};
    left = 0;
    return victims.preemption;
  };
  auto winner = dispatcher_.Next(
      situation, settings_.Preempts() ? Dispatcher::Preempt(preempt) : nullptr, judged, steps);

  for (const GroupKey& key : judged) groups_.MarkChanged(key);
  if (!judged.empty()) bulletin_.OnNewJob(now);
  if (!empty()) bulletin_.OnChange(now);
  journal_.OnReservations(dispatcher_.reservations());
  return winner;
}

std::optional<Plan> Lineup::PlanAlone(const Turn& turn, const Ask& ask, Millis now) const {
  const Situation situation = SituationAt(now);
  const Precedence own = situation.shares.PrecedenceOf(turn, ask.queue, ask.least.request);
  std::int64_t steps = 0;
  auto plan = Judge(situation, steps)
                  .Decide(ask, dispatcher_.reservations().DutyOf(own, turn.LatestEnd(now),
                                                                 situation.shares));
  return plan ? std::optional(std::move(*plan)) : std::nullopt;
}

void Lineup::Announce(Millis now) {
  for (const GroupKey& key : bulletin_.RunDue(dispatcher_, SituationAt(now)))
    groups_.MarkChanged(key);
}

const Verdict* Lineup::VerdictOn(const GroupKey& key) const {
  const JobQueue::Line* line = dispatcher_.queue().LineOf(key);
  return line != nullptr && line->verdict ? &*line->verdict : nullptr;
}

Lineup::Leeway Lineup::LeewayOf(const Pod& pod, const Turn& turn, Millis now) const {
  if (!settings_.planning) return {};
  const Shares& shares = accounts_.shares();
  const Reservations& reservations = dispatcher_.reservations();
  const auto [queue, problem] = accounts_.Assign(pod);
  const Usage request = UsageOf(pod.demand());
  const Precedence own = reservations.PrecedenceOf(turn, queue, request, shares);
  const Reservations::Duty duty = reservations.DutyOf(own, turn.LatestEnd(now), shares);
  const bool is_protected = pod.terms->is_protected;
  const bool is_exempt = !groups_.IsOurs(pod) || accounts_.UseOf(pod.ref.uid) == Use::kHeld;
  return {is_exempt ||
              (problem.empty() &&
               !FirstAbove(shares.CapOf(queue, is_protected), shares.Of(queue).used, request) &&
               duty.WhoseQuota(queue, request, shares) == nullptr),
          duty.Kept(SituationAt(now)), reservations.DutyOf(own, kNever, shares)};
}

Situation Lineup::SituationAt(Millis now) const {
  return {
      cache_, groups_,           planner_, accounts_, settings_.queue, room_, accounts_.shares(),
      now,    settings_.planning};
}

Lineup::State Lineup::Save() const {
  return {
      dispatcher_.Save(), bulletin_.Save(), journal_.Save(), {unfiled_.begin(), unfiled_.end()}};
}

Status Lineup::Restore(const State& state, const std::function<bool(const GroupKey&)>& waits) {
  accounts_.Rebuild(settings_.planning);
  bulletin_.Restore(state.bulletin);
  journal_.Restore(state.journal);
  for (const auto& [key, since] : state.unfiled) {
    if (!waits(key)) return Inconsistent(Quote(key.DisplayName()), " is queued, but does not wait");
    unfiled_[key] = since;
  }
  return dispatcher_.Restore(state.dispatcher, [&](const GroupKey& key) {
    return waits(key) && !unfiled_.contains(key) ? std::optional(ask_of_(key)) : std::nullopt;
  });
}

}  // namespace muster
