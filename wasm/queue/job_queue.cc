#include "queue/job_queue.h"

#include <algorithm>
#include <ranges>

#include "base/check.h"

namespace muster {
namespace {

// A set that would be empty is absent.
void SetPresence(auto& sets, const auto& key, const Turn& turn, bool present) {
  std::set<Turn>& turns = sets[key];
  if (present) turns.insert(turn);
  else turns.erase(turn);
  if (turns.empty()) sets.erase(key);
}

}  // namespace

bool JobQueue::Line::Contends() const {
  using enum Verdict::Kind;
  return verdict && !turns.empty() &&
         (verdict->kind == kDoesNotFit || verdict->kind == kReserved ||
          verdict->kind == kQueueFull);
}

void JobQueue::Edit(const Interned<Ask>& ask, auto&& edit) {
  Line& line = lines_[ask];
  Index(ask->queue, line, /*adds=*/false);
  edit(line);
  Index(ask->queue, line, /*adds=*/true);
  if (line.turns.empty()) lines_.erase(ask);
}

void JobQueue::Index(const Symbol& queue, const Line& line, bool adds) {
  if (line.due) SetPresence(due_, queue, *line.due, adds);
  if (!line.Contends() || line.obstacle) return;
  const std::pair key(queue, Checked(line.verdict).pool);
  const auto index_front = [&](bool present) {
    if (const auto* turns = Find(contenders_, key))
      SetPresence(fronts_, queue, *turns->begin(), present);
  };
  index_front(false);
  SetPresence(contenders_, key, *line.turns.begin(), adds);
  index_front(true);
}

void JobQueue::Add(const Entry& entry) {
  const Turn& turn = entry.turn;
  Check(entries_.try_emplace(turn.job, entry).second);
  Edit(entry.ask, [&](Line& line) {
    const bool is_first = line.turns.insert(line.turns.end(), turn) == line.turns.begin();
    const bool may_backfill = turn.run_time > 0 && !line.behind.name.empty();
    if ((is_first || may_backfill) && (!line.due || turn < *line.due)) line.due = turn;
  });
}

std::optional<JobQueue::Entry> JobQueue::Remove(const GroupKey& key) {
  auto removed = entries_.extract(key);
  if (!removed) return std::nullopt;
  const auto& [turn, ask] = removed->second;
  Edit(ask, [&](Line& line) {
    const auto next = line.turns.erase(line.turns.find(turn));
    if (line.due == turn) line.due = next != line.turns.end() ? std::optional(*next) : std::nullopt;
  });
  return std::move(removed->second);
}

void JobQueue::Note(const Interned<Ask>& ask, const std::function<void(Finding&)>& change) {
  Edit(ask, change);
}

void JobQueue::Reconsider(const std::function<bool(const Ask&, const Line&)>& can_have_helped) {
  for (auto& [ask, line] : lines_) {
    const Turn& first = *line.turns.begin();
    if (line.due == first || !can_have_helped(*ask, line)) continue;
    if (line.due) SetPresence(due_, ask->queue, *line.due, false);
    SetPresence(due_, ask->queue, line.due.emplace(first), true);
  }
}

const JobQueue::Line* JobQueue::LineOf(const GroupKey& key) const {
  const Entry* entry = EntryOf(key);
  return entry != nullptr ? Find(lines_, entry->ask) : nullptr;
}

bool JobQueue::IsAmongFirst(const Ask& ask, const Line& line, std::size_t count) const {
  if (!line.Contends()) return false;
  const auto* turns = Find(contenders_, std::pair(ask.queue, Checked(line.verdict).pool));
  if (turns == nullptr || turns->size() < count) return true;
  return *line.turns.begin() <= *std::next(turns->begin(), static_cast<std::ptrdiff_t>(count - 1));
}

}  // namespace muster
