// The replies to the queries `queue` and `queues`.
#include "engine/views.h"
#include "queue/prospects.h"

namespace muster {
namespace {

// Unlike a use, a quota of 0 is worth telling.
protocol::Resources QuotaOf(const ResourceList& list) {
  protocol::Resources resources;
  list.Each(
      [&](std::string_view name, Amount amount) { resources.emplace_back(Symbol(name), amount); });
  return resources;
}

void AddReserved(const Reservation& reservation, const Room& room, Usage& reserved,
                 ResourceList& idle) {
  for (const auto& [node, usage] : reservation.room) {
    reserved.Add(usage);
    ResourceList empty;
    usage.requests.Each([&](std::string_view resource, Amount amount) {
      const Amount left = room.InfoOf(node).Left(resource) - room.ClaimedOn(node).Of(resource);
      empty.Set(resource, std::max<Amount>(std::min(left, amount), 0));
    });
    idle.Add(empty);
  }
}

}  // namespace

std::vector<protocol::WaitingJob> Views::WaitingJobs() const {
  if (!parts_.config.gangs.planning) return {};
  const Lineup& lineup = parts_.gangs.lineup();
  const Situation situation = lineup.SituationAt(parts_.now);
  std::int64_t steps = 0;
  const Forecast forecast = Bulletin::Foresee(lineup.dispatcher(), situation, steps);
  auto jobs = Prospects(lineup.dispatcher(), situation, &forecast);
  for (protocol::WaitingJob& job : jobs) job.key = job.key.Shown();
  return jobs;
}

std::vector<protocol::QueueView> Views::Queues() const {
  if (!parts_.config.gangs.planning) return {};
  const Lineup& lineup = parts_.gangs.lineup();
  const Situation situation = lineup.SituationAt(parts_.now);
  std::map<Symbol, std::int64_t> waiting;
  for (const auto& [ask, line] : lineup.dispatcher().queue().lines())
    waiting[ask->queue] += std::ssize(line.turns);

  std::vector<protocol::QueueView> views;
  for (const auto& [name, account] : situation.shares.accounts()) {
    Usage reserved;
    ResourceList idle;
    for (const auto& [job, reservation] : lineup.dispatcher().reservations().all()) {
      if (reservation.queue == name && !reservation.patience.is_lapsed)
        AddReserved(reservation, situation.room, reserved, idle);
    }
    const auto& by_use = lineup.accounts().TotalsOf(name).by_use;
    Usage used = by_use[Use::kRunning];
    used.Add(by_use[Use::kLeaving]);
    const Histogram* waits = lineup.journal().WaitsIn(name);
    views.push_back({.name = name,
                     .waiting_jobs = waiting[name],
                     .guaranteed = QuotaOf(account.queue.guaranteed),
                     .limit = QuotaOf(account.queue.limit),
                     .used = ResourcesOf(used),
                     .held = ResourcesOf(by_use[Use::kHeld]),
                     .asked = ResourcesOf(by_use[Use::kAsked]),
                     .reserved = ResourcesOf(reserved),
                     .idle = ResourcesOf({idle}),
                     .waits = waits != nullptr ? protocol::Durations{waits->sum, waits->counts}
                                               : protocol::Durations{}});
  }
  return views;
}

}  // namespace muster
