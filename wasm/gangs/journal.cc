#include "gangs/journal.h"

#include <algorithm>

#include "base/timestamp.h"

namespace muster {

using enum protocol::JobNews::Event;

void Journal::OnStarted(const Started& started, Millis now) {
  const bool is_backfilled = !started.overtakes.name.empty();
  for (const Symbol& uid : started.pods) {
    if (is_backfilled) state_.backfilled.insert(uid);
    else state_.backfilled.erase(uid);
  }
  std::string message =
      Concat("starts with ", CountOf(std::ssize(started.pods), "pod"), " in queue ", started.queue);
  if (started.created > 0) {
    const Millis wait = std::max<Millis>(now - started.created, 0);
    state_.waits[started.queue].Observe(wait);
    message += Concat(", after ", FormatDuration(wait));
  }
  if (is_backfilled)
    message +=
        Concat(", backfilled in room that ", started.overtakes.DisplayName(), " has reserved");
  Add({is_backfilled ? kBackfilled : kStarted, started.job.Shown(), started.overtakes.Shown(),
       std::move(message)});
}

void Journal::OnReservations(const Reservations& reservations) {
  for (const auto& [job, reservation] : reservations.all()) {
    if (reservation.is_firm || reservation.room.empty() || !state_.have_reserved.insert(job).second)
      continue;
    const std::string start = reservation.start != kNever
                                  ? Concat("to start at ", FormatTimestamp(reservation.start))
                                  : "with no known start";
    Add({.event = kReserved,
         .key = job.Shown(),
         .message = Concat("reserves room on ", CountOf(std::ssize(reservation.room), "node"), ", ",
                           start)});
  }
}

void Journal::OnQueuesChanged(const Shares& shares) {
  std::erase_if(state_.waits,
                [&](const auto& entry) { return !shares.accounts().contains(entry.first); });
}

}  // namespace muster
