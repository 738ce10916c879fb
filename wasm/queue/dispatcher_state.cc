// How the dispatcher gives up its state, and takes one on.
#include <algorithm>

#include "queue/dispatcher.h"

namespace muster {

Dispatcher::State Dispatcher::Save() const {
  State state = state_;
  state.news.reservations_have_changed =
      state.news.reservations_have_changed || reservations_.has_changed();
  state.reservations = reservations_.all();
  for (const auto& [ask, line] : queue_.lines()) state.lines.push_back(line);
  std::ranges::sort(state.lines, {},
                    [](const JobQueue::Line& line) -> const Turn& { return *line.turns.begin(); });
  return state;
}

Status Dispatcher::Restore(State state,
                           const std::function<std::optional<Ask>(const GroupKey&)>& ask_of) {
  reservations_ = Reservations(std::exchange(state.reservations, {}));
  for (const JobQueue::Line& line : std::exchange(state.lines, {})) {
    for (const Turn& turn : line.turns) {
      auto ask = queue_.EntryOf(turn.job) == nullptr ? ask_of(turn.job) : std::nullopt;
      if (!ask)
        return Inconsistent(Quote(turn.job.DisplayName()), " is queued twice, or does not wait");
      if (const Reservation* own = reservations_.Of(turn.job); own != nullptr && own->is_firm)
        ask->only_for = turn.job;
      queue_.Add({turn, Interned(std::move(*ask))});
    }
    if (line.turns.empty() || !line.verdict) continue;
    // Jobs that are about to be read anew may have left the line, which is then planned again.
    const Interned<Ask> ask = Checked(queue_.EntryOf(line.turns.begin()->job)).ask;
    const auto& turns = Checked(Find(queue_.lines(), ask)).turns;
    if (turns != line.turns || (line.due && std::ranges::count(turns, Checked(line.due)) == 0))
      continue;
    queue_.Note(ask, [&](JobQueue::Finding& finding) { finding = line; });
  }
  for (const auto& [job, reservation] : reservations_.all()) {
    const JobQueue::Entry* entry = queue_.EntryOf(job);
    if (entry == nullptr || entry->turn != reservation.turn)
      return Inconsistent(Quote(job.DisplayName()), " has a reservation, but is not queued");
  }
  state_ = std::move(state);
  return {};
}

}  // namespace muster
