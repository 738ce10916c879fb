#include "queue/reservation.h"

#include "plan/soonest.h"
#include "plan/wait.h"

namespace muster {
namespace {

// Working a reservation out takes no more than about a tenth of the time.
constexpr std::int64_t kStepsPerMilli = 200;

std::vector<Stay> StaysOf(const Symbol& queue, const Situation& situation, std::int64_t& steps) {
  std::vector<Stay> own;
  for (const auto& [node, info] : situation.cache.nodes()) {
    for (const Stay& stay : situation.room.StaysOn(node, situation.now)) {
      --steps;
      if (situation.accounts.QueueOf(stay.pod->ref.uid) == queue) own.push_back(stay);
    }
  }
  return own;
}

// Sets the start, what it waits for, and the headroom.
void WorkOutWait(Reservation& reservation, const Ask& ask, const Situation& situation,
                 std::int64_t& steps) {
  Wait wait;
  wait.Add(reservation.room, situation.room, situation.now);
  const ResourceList cap = situation.shares.CapOf(ask.queue, ask.is_protected);
  Usage used = situation.shares.Of(ask.queue).used;
  const std::vector<Stay> own =
      cap.empty() ? std::vector<Stay>() : StaysOf(ask.queue, situation, steps);
  if (reservation.room.empty()) {
    wait.Add(
        own, used, {reservation.request.requests, reservation.request.pods},
        [&](std::string_view resource) { return cap.Find(resource).value_or(kLargestAmount); });
  }
  reservation.start = wait.End(situation.now);
  reservation.awaited = wait.Pods();

  for (const Stay& stay : own) {
    if (reservation.start != kNever && stay.EndsBy(reservation.start)) used.Count(*stay.demand, -1);
  }
  cap.Each([&](std::string_view resource, Amount most) {
    if (const Amount wanted = reservation.request.Of(resource); wanted > 0)
      reservation.headroom.Set(resource, std::max<Amount>(most - used.Of(resource) - wanted, 0));
  });
}

// Queues whose shares are close take turns at the front, which must not renew their patience. A
// more urgent job of the same queue starts afresh.
Patience PatienceAfter(const Reservation* earlier, const Turn& turn, const Situation& situation,
                       const Symbol& queue) {
  const bool goes_on = earlier != nullptr && earlier->start == kNever &&
                       (earlier->turn.job == turn.job || earlier->queue != queue);
  if (!goes_on) return {situation.now};
  const Patience& patience = earlier->patience;
  if (situation.now < patience.since + patience.Period(situation.settings.patience))
    return patience;
  return {situation.now, patience.lapses + (patience.is_lapsed ? 1 : 0), !patience.is_lapsed};
}

std::expected<Footprint, const Pod*> ChooseRoom(const Reservation& reservation, const Job& job,
                                                const Reservation* earlier,
                                                const HashSet<Symbol>& barred,
                                                const Situation& situation, std::int64_t& steps) {
  auto survey = situation.planner.SurveyOf(job, situation.room, situation.now, steps);
  if (!survey) return std::unexpected(nullptr);
  const Footprint none;
  const bool has_drained = earlier != nullptr && !earlier->patience.is_lapsed;
  const bool is_uncertain =
      has_drained && (earlier->start == kNever || earlier->start <= situation.now);
  const Patience& patience = reservation.patience;
  const SoonestRequest request{
      .barred = barred,
      .previous = has_drained ? earlier->room : none,
      .keeps_to_previous =
          is_uncertain && earlier->turn.job == reservation.turn.job && !patience.is_lapsed,
      .shuns_pods_before =
          patience.lapses > 0 ? patience.since - patience.Period(situation.settings.patience) : 0};
  return SoonestRoom(std::move(*survey), situation.room, request, situation.now, steps);
}

}  // namespace

bool Reservation::AwaitsSparedPod(const Cache& cache) const {
  return std::ranges::any_of(awaited, [&](const Symbol& uid) {
    const Pod* pod = cache.FindPod(uid);
    return pod != nullptr && !pod->TakenNode().empty() && !pod->IsLeaving();
  });
}

bool Reservation::MayGainFrom(const Symbol& node, Millis end, const Job& job,
                              const Situation& situation) const {
  if (start == kNever || room.empty() || room.contains(node) || !headroom.empty()) return true;
  const std::optional<Node>& known = situation.room.InfoOf(node).node;
  if (end < start || !known) return false;
  Usage staying;
  for (const Stay& stay : situation.room.StaysOn(node, situation.now)) {
    if (!stay.EndsBy(start)) staying.Count(*stay.demand, +1);
  }
  return std::ranges::any_of(job.pod_sets, [&](const Job::PodSet& set) {
    return !FirstAbove(known->allocatable, staying, UsageOf(*set.kind.shape.demand));
  });
}

void Reservation::AddKept(const Situation& situation, Footprint& kept) const {
  for (const auto& [node, wanted] : room) {
    Usage freed;
    if (is_firm || start != kNever) {
      for (const Stay& stay : situation.room.StaysOn(node, situation.now)) {
        const bool goes =
            is_firm ? std::ranges::binary_search(awaited, stay.pod->ref.uid) : stay.EndsBy(start);
        if (goes) freed.Count(*stay.demand, +1);
      }
    }
    Usage rest{.pods = std::max(wanted.pods - freed.pods, 0), .host_ports = wanted.host_ports};
    wanted.requests.Each([&](std::string_view resource, Amount amount) {
      rest.requests.Set(resource, std::max<Amount>(amount - freed.Of(resource), 0));
    });
    kept[node].Add(rest);
  }
}

std::expected<Reservation, const Pod*> Reserve(const JobQueue::Entry& entry, const Verdict& verdict,
                                               const Reservation* earlier,
                                               const HashSet<Symbol>& barred,
                                               const Situation& situation, std::int64_t& steps) {
  const Ask& ask = *entry.ask;
  const Millis now = situation.now;
  const std::int64_t steps_before = steps;
  Reservation reservation{.turn = entry.turn,
                          .queue = ask.queue,
                          .pool = verdict.pool,
                          .request = ask.least.request,
                          .patience = PatienceAfter(earlier, entry.turn, situation, ask.queue)};
  if (verdict.kind != Verdict::Kind::kQueueFull) {
    auto room = ChooseRoom(reservation, *ask.least.job, earlier, barred, situation, steps);
    if (!room) return std::unexpected(room.error());
    reservation.room = std::move(*room);
  }
  WorkOutWait(reservation, ask, situation, steps);

  Patience& patience = reservation.patience;
  if (reservation.start != kNever) {
    patience = {now};
    if (!reservation.awaited.empty()) reservation.review_at = reservation.start + Stay::kTolerance;
  } else {
    const bool has_gained = earlier != nullptr && earlier->turn.job == entry.turn.job &&
                            reservation.awaited.size() < earlier->awaited.size();
    if (has_gained && !earlier->patience.is_lapsed) patience = {now, patience.lapses};
    reservation.review_at = patience.since + patience.Period(situation.settings.patience);
  }
  reservation.rests_until = now + (steps_before - steps) / kStepsPerMilli;
  return reservation;
}

}  // namespace muster
