#include "queue/dispatcher.h"

#include <algorithm>
#include <ranges>

#include "cache/fit.h"

namespace muster {
namespace {

using enum Verdict::Kind;
using Line = JobQueue::Line;

// Choosing victims is dear, so only this many lines of a queue try it for the same nodes.
constexpr std::size_t kMostPreemptors = 8;

bool FitsOnOneOf(const std::set<Symbol>& nodes, const Job& job, const Room& room) {
  return std::ranges::any_of(nodes, [&](const Symbol& node) {
    return std::ranges::any_of(job.pod_sets, [&](const Job::PodSet& set) {
      return !WhyNotFit(set.kind.shape, &room.InfoOf(node), room.ClaimedOn(node));
    });
  });
}

}  // namespace

void Dispatcher::Add(const JobQueue::Entry& entry) {
  const GroupKey key = entry.turn.job;
  if (const JobQueue::Entry* known = queue_.EntryOf(key)) {
    Ask ask = *entry.ask;
    ask.only_for = known->ask->only_for;
    if (known->turn == entry.turn && *known->ask == ask) return;
    Remove(key);
  }
  queue_.Add(entry);
  state_.is_unsettled = true;
}

void Dispatcher::Remove(const GroupKey& key) {
  if (!queue_.Remove(key)) return;
  reservations_.Drop(key);
  state_.is_unsettled = true;
  if (queue_.empty()) *this = {};
}

void Dispatcher::CallOffPreemption(const GroupKey& key) {
  const Reservation* own = reservations_.Of(key);
  if (own == nullptr || !own->is_firm) return;
  reservations_.Drop(key);
  MoveToOwnLine(key, false);
}

void Dispatcher::OnRoomFreed(const Symbol& node, bool keeps_starts) {
  constexpr std::size_t kMostWorthTelling = 32;
  reservations_.OnRoomFreed(keeps_starts);
  News& news = state_.news;
  if (queue_.empty() || news.much_is_freed) return;
  news.freed_nodes.insert(node);
  news.much_is_freed = news.freed_nodes.size() > kMostWorthTelling;
}

void Dispatcher::OnPodLeft(const Symbol& node, Millis end, const Situation& situation) {
  const auto may_gain = [&](const Reservation& each) {
    return each.MayGainFrom(node, end, *Checked(queue_.EntryOf(each.turn.job)).ask->least.job,
                            situation);
  };
  OnRoomFreed(node, end <= situation.now ||
                        std::ranges::none_of(reservations_.all() | std::views::values, may_gain));
}

void Dispatcher::OnRoomTaken(const Symbol& node, const Symbol& queue, Millis end) {
  reservations_.OnRoomTaken(node, queue, end);
  // The verdict of a job that has reserved the node counts it as free.
  for (const auto& [job, reservation] : reservations_.all()) {
    if (reservation.is_firm || !reservation.room.contains(node)) continue;
    MakeDue(reservation.turn);
    state_.is_unsettled = true;
  }
}

void Dispatcher::OnNodesChanged() {
  Note(&News::nodes_have_changed);
  ++state_.nodes_version;
  OnEndChanged();
}

std::optional<Dispatcher::Winner> Dispatcher::Next(const Situation& situation,
                                                   const Preempt& preempt,
                                                   std::vector<GroupKey>& judged,
                                                   std::int64_t& steps) {
  Round round{situation, preempt, judged, steps};
  state_.is_unsettled = !queue_.empty();
  for (; steps > 0; --steps) {
    Reconsider(round);
    const auto due = FirstDue(situation.shares);
    if (ReserveBefore(due, round)) continue;
    if (!due) {
      state_.is_unsettled = false;
      break;
    }
    if (auto winner = Try(*due, round)) return winner;
  }
  return std::nullopt;
}

Millis Dispatcher::NextDue() const {
  if (state_.is_unsettled || state_.news != News{} || reservations_.has_changed()) return 0;
  return std::min(reservations_.NextReview(), state_.retry_preemption_at);
}

bool Dispatcher::IsUndecided(const GroupKey& key) const {
  const Line* line = queue_.LineOf(key);
  return line == nullptr || line->due || state_.news != News{} || reservations_.has_changed();
}

void Dispatcher::MakeDue(const Turn& turn) {
  queue_.Note(Checked(queue_.EntryOf(turn.job)).ask,
              [&](JobQueue::Finding& finding) { finding.due = turn; });
}

void Dispatcher::Reconsider(const Round& round) {
  const Millis now = round.situation.now;
  for (const auto& [job, reservation] : reservations_.all()) {
    if (reservation.is_firm && reservation.review_at <= now) MakeDue(reservation.turn);
  }
  News news = std::exchange(state_.news, {});
  news.reservations_have_changed = reservations_.TakeChange() || news.reservations_have_changed;
  if (state_.retry_preemption_at <= now) {
    state_.retry_preemption_at = kNever;
    news.shares_have_moved = true;
  }
  if (news == News{}) return;
  round.steps -= std::ssize(queue_.lines());
  queue_.Reconsider(
      [&](const Ask& ask, const Line& line) { return CanHaveHelped(news, ask, line, round); });
}

bool Dispatcher::CanHaveHelped(const News& news, const Ask& ask, const Line& line,
                               const Round& round) const {
  if (news.nodes_have_changed || !line.verdict) return true;
  const Verdict::Kind kind = line.verdict->kind;
  if (kind == kPreempting) return true;
  if (!line.Contends()) return false;
  const bool is_behind = !line.behind.name.empty();
  if (news.reservations_have_changed && is_behind) return true;
  if (line.obstacle &&
      (line.obstacle->empty() ? news.reservations_have_changed : news.service_has_left))
    return true;

  const Shares& shares = round.situation.shares;
  if (news.shares_have_moved) {
    const bool is_full = FirstAbove(shares.CapOf(ask.queue, ask.is_protected),
                                    shares.Of(ask.queue).used, ask.least.request)
                             .has_value();
    if (is_behind || is_full != (kind == kQueueFull) || MayPreempt(ask, line, round)) return true;
  }
  return kind != kQueueFull && (news.much_is_freed || FitsOnOneOf(news.freed_nodes, *ask.whole.job,
                                                                  round.situation.room));
}

std::optional<Precedence> Dispatcher::FirstDue(const Shares& shares) const {
  std::optional<Precedence> first;
  for (const auto& [name, turns] : queue_.due()) {
    const Turn& turn = *turns.begin();
    const Ask& ask = *Checked(queue_.EntryOf(turn.job)).ask;
    Precedence own = reservations_.PrecedenceOf(turn, name, ask.least.request, shares);
    if (!first || own.GoesBefore(*first)) first = std::move(own);
  }
  return first;
}

bool Dispatcher::ReserveBefore(const std::optional<Precedence>& due, Round& round) {
  const Situation& situation = round.situation;
  if (!situation.has_queues) return false;
  const std::vector<JobQueue::Entry> heads = Reservations::Heads(queue_, situation.shares);
  for (std::size_t i = 0; i < heads.size(); ++i) {
    const auto& [turn, ask] = heads[i];
    const Line& line = Checked(queue_.LineOf(turn.job));
    const Verdict& verdict = Checked(line.verdict);
    if (reservations_.IsSettled(turn.job, verdict.pool, situation.now)) continue;
    const Precedence own = situation.shares.PrecedenceOf(turn, ask->queue, ask->least.request);
    if (line.due == turn || (due && !own.GoesBefore(*due))) return false;

    const bool had_slipped = HasSlipped(turn.job);
    const auto made = reservations_.Settle({heads.data(), i + 1}, verdict, situation, round.steps);
    // A job that has overrun may now be evicted for it.
    if (round.preempt && !had_slipped && HasSlipped(turn.job)) Note(&News::shares_have_moved);
    if (made) return true;
    queue_.Note(ask, [&](JobQueue::Finding& finding) {
      finding.obstacle = made.error() != nullptr ? made.error()->ref.uid : Symbol();
    });
    return true;
  }
  reservations_.KeepOnly(heads);
  return reservations_.has_changed();
}

std::optional<Dispatcher::Winner> Dispatcher::Try(const Precedence& job, Round& round) {
  const Situation& situation = round.situation;
  const JobQueue::Entry entry = Checked(queue_.EntryOf(job.turn.job));
  const Ask& ask = *entry.ask;
  const Line& line = Checked(Find(queue_.lines(), entry.ask));
  const auto duty = reservations_.DutyOf(job, job.turn.LatestEnd(situation.now), situation.shares);
  const bool is_first = job.turn == *line.turns.begin();

  // The first of a pool is always planned, so that its figures are current.
  const bool stands = line.verdict && line.nodes_version == state_.nodes_version &&
                      !(is_first && queue_.IsAmongFirst(ask, line, 1)) &&
                      round.judge.Confirms(ask, line, duty);
  auto plan = stands ? std::unexpected(Judge::Rejection{Checked(line.verdict), line.behind})
                     : round.judge.Decide(ask, duty);
  if (plan) {
    const auto before = reservations_.DutyOf(job, kNever, situation.shares);
    GroupKey overtakes = before.WhoseRoom(*plan | std::views::join);
    return Winner{entry, std::move(*plan), std::move(overtakes)};
  }

  if (const Reservation* own = reservations_.Of(job.turn.job); own != nullptr && own->is_firm) {
    if (!AwaitVictims(*own, situation)) {
      CallOffPreemption(job.turn.job);
      return std::nullopt;
    }
    plan.error() = {{kPreempting, "has preempted other jobs"}};
  }
  Reject(entry, std::move(plan.error()), duty.Deadline(), round);
  if (is_first && MayPreempt(ask, line, round)) MakeRoom(entry, job, round);
  return std::nullopt;
}

// If a reservation is all that is in the way, a job of the same line that ends by the deadline gets
// a try of its own.
void Dispatcher::Reject(const JobQueue::Entry& entry, Judge::Rejection rejection, Millis deadline,
                        Round& round) {
  const Line& line = Checked(Find(queue_.lines(), entry.ask));
  std::optional<Turn> next;
  if (!rejection.behind.name.empty() && deadline > round.situation.now) {
    const auto shorter = std::find_if(
        line.turns.upper_bound(entry.turn), line.turns.end(),
        [&](const Turn& turn) { return turn.LatestEnd(round.situation.now) <= deadline; });
    if (shorter != line.turns.end()) next = *shorter;
  }
  if (entry.turn != *line.turns.begin())
    return queue_.Note(entry.ask, [&](JobQueue::Finding& finding) { finding.due = next; });

  if (!line.verdict || (line.verdict->kind == kUnknown) != (rejection.verdict.kind == kUnknown)) {
    for (const Turn& turn : line.turns) round.judged.push_back(turn.job);
  }
  queue_.Note(entry.ask, [&](JobQueue::Finding& finding) {
    finding = {std::move(rejection.verdict), std::move(next), std::move(rejection.behind)};
    finding.nodes_version = state_.nodes_version;
  });
}

// Whether it is worth a search: somebody of a lower priority runs in its queue, or it may take its
// guarantee back, or its reserved start has slipped.
bool Dispatcher::MayPreempt(const Ask& ask, const Line& line, const Round& round) const {
  if (!round.preempt || !ask.may_preempt || !queue_.IsAmongFirst(ask, line, kMostPreemptors))
    return false;
  const Situation& situation = round.situation;
  const Turn& turn = *line.turns.begin();
  const auto& running = situation.accounts.TotalsOf(ask.queue).priorities;
  if (!running.empty() &&
      running.begin()->first < std::int64_t{turn.priority} + (HasSlipped(turn.job) ? 1 : 0))
    return true;
  return situation.shares.IsWithinGuarantee(ask.queue, situation.shares.Of(ask.queue).used,
                                            ask.least.request);
}

bool Dispatcher::HasSlipped(const GroupKey& key) const {
  const Reservation* own = reservations_.Of(key);
  return own != nullptr && own->start == kNever;
}

void Dispatcher::MakeRoom(const JobQueue::Entry& entry, const Precedence& job, Round& round) {
  Preemption preemption =
      round.preempt(entry, reservations_.DutyOf(job, kNever, round.situation.shares), round.steps);
  if (preemption.room.empty()) {
    state_.retry_preemption_at = std::min(state_.retry_preemption_at, preemption.retry_at);
    return queue_.Note(entry.ask, [&](JobQueue::Finding& finding) {
      finding.why_no_victims = std::move(preemption.why_not);
    });
  }
  const Ask& ask = *entry.ask;
  Reservation firm{.turn = entry.turn,
                   .queue = ask.queue,
                   .request = ask.least.request,
                   .room = std::move(preemption.room),
                   .awaited = std::move(preemption.awaited)};
  round.situation.shares.CapOf(ask.queue, ask.is_protected)
      .Each([&](std::string_view resource, Amount most) {
        if (firm.request.Of(resource) > 0) firm.cap.Set(resource, most);
      });
  reservations_.MakeFirm(std::move(firm));
  MoveToOwnLine(entry.turn.job, true);
}

bool Dispatcher::AwaitVictims(const Reservation& firm, const Situation& situation) {
  std::optional<Millis> until;
  for (const Symbol& uid : firm.awaited) {
    const Pod* pod = situation.cache.FindPod(uid);
    if (pod == nullptr || pod->TakenNode().empty()) continue;
    const Millis last = (pod->terminating ? pod->gone_by : situation.now) + kLongestWaitForVictim;
    until = std::min(until.value_or(kNever), last);
  }
  const auto exists = [&](const auto& part) {
    return situation.cache.FindNode(part.first) != nullptr;
  };
  if (until <= situation.now || !std::ranges::all_of(firm.room, exists) ||
      firm.AwaitsSparedPod(situation.cache))
    return false;
  reservations_.ReviewAt(firm.turn.job, Checked(until));
  return true;
}

// The next job of its old line gets its own try, if it was the first there.
void Dispatcher::MoveToOwnLine(const GroupKey& key, bool own) {
  const Interned<Ask> shared = Checked(queue_.EntryOf(key)).ask;
  const Turn turn = Checked(queue_.EntryOf(key)).turn;
  MakeDue(turn);
  queue_.Remove(key);
  Ask ask = *shared;
  ask.only_for = own ? key : GroupKey();
  queue_.Add({turn, Interned(std::move(ask))});
  state_.is_unsettled = true;
}

}  // namespace muster
