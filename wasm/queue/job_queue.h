#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "base/containers.h"
#include "plan/verdict.h"
#include "queue/ask.h"
#include "queue/turn.h"

namespace muster {

// The jobs that wait. Those that ask for the same stand in one line and share the verdict on the
// first, so the work grows with the kinds of job and not with their number.
class JobQueue {
 public:
  // What has been found out about a line.
  struct Finding {
    std::optional<Verdict> verdict;
    // The next of its jobs to be planned. One behind the first is short, and may be backfilled.
    std::optional<Turn> due;
    GroupKey behind;  // The job whose reservation it has had to leave alone.
    // Set if it can reserve nothing, to the UID of a pod in its way that never ends, if any.
    std::optional<Symbol> obstacle;
    Symbol why_no_victims;
    std::uint32_t nodes_version = 0;  // How often the nodes had changed by then.
  };
  struct Line : Finding {
    std::set<Turn> turns;

    // Whether it stands in its verdict's pool, whose first job reserves.
    [[nodiscard]] bool Contends() const;
  };
  struct Entry {
    Turn turn;
    Interned<Ask> ask;
  };
  using ByQueue = std::map<Symbol, std::set<Turn>>;

  // The job must not be in the queue.
  void Add(const Entry& entry);
  // Returns what it was, if it was in the queue.
  std::optional<Entry> Remove(const GroupKey& key);
  // Changes what is found about a line that exists.
  void Note(const Interned<Ask>& ask, const std::function<void(Finding&)>& change);
  // Makes the lines due, from their first job on, that `can_have_helped(ask, line)`.
  void Reconsider(const std::function<bool(const Ask&, const Line&)>& can_have_helped);

  // Each is null if the job is not in the queue.
  [[nodiscard]] const Entry* EntryOf(const GroupKey& key) const { return Find(entries_, key); }
  [[nodiscard]] const Line* LineOf(const GroupKey& key) const;
  [[nodiscard]] const HashMap<Interned<Ask>, Line>& lines() const { return lines_; }
  [[nodiscard]] bool empty() const { return entries_.empty(); }
  [[nodiscard]] std::int64_t size() const { return std::ssize(entries_); }

  // The due job of each line.
  [[nodiscard]] const ByQueue& due() const { return due_; }
  // Each queue's first contender in each pool.
  [[nodiscard]] const ByQueue& fronts() const { return fronts_; }
  // Whether the line is one of its queue's first `count` in its pool.
  [[nodiscard]] bool IsAmongFirst(const Ask& ask, const Line& line, std::size_t count) const;

 private:
  // Changes a line, and keeps the indexes in step.
  void Edit(const Interned<Ask>& ask, auto&& edit);
  void Index(const Symbol& queue, const Line& line, bool adds);

  HashMap<Interned<Ask>, Line> lines_;
  HashMap<GroupKey, Entry> entries_;
  ByQueue due_;
  ByQueue fronts_;
  std::map<std::pair<Symbol, std::uint32_t>, std::set<Turn>> contenders_;  // By queue and pool.
};

}  // namespace muster
