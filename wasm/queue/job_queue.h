#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/containers.h"
#include "plan/job.h"
#include "plan/verdict.h"
#include "queue/turn.h"

namespace muster {

// The jobs that wait for a plan, and which of them to plan next. Jobs that ask for the same stand
// in one line and share the verdict on the first, so the work grows with the kinds of job and not
// with their number. A line is planned again only after a change that can have helped it.
class JobQueue {
 public:
  struct Line {
    std::set<Turn> turns;
    std::optional<Verdict> verdict;
    std::string announced;  // What its jobs' pods are told, which trails the verdict's text.
    bool is_due = true;
  };
  struct Head {
    Turn turn;
    Interned<Job> job;
  };

  // The job must not be in the queue.
  void Add(const Turn& turn, const Interned<Job>& job);
  // Returns the turn that it had, if it was in the queue.
  std::optional<Turn> Remove(const GroupKey& key);

  // Makes the lines due that `can_have_helped(job, verdict)`.
  void Reconsider(const std::function<bool(const Job&, const Verdict&)>& can_have_helped);
  // The first job that is due to be planned. It stays so until it is removed or gets a verdict.
  [[nodiscard]] std::optional<Head> Next() const;
  // Each returns the jobs that have something new to tell their pods. A verdict of another kind is
  // announced at once, and other figures in its text only by AnnounceAll.
  std::vector<GroupKey> SetVerdict(const Interned<Job>& job, Verdict verdict);
  std::vector<GroupKey> AnnounceAll();

  // Null if the job is not in the queue.
  [[nodiscard]] const Line* LineOf(const GroupKey& key) const;
  [[nodiscard]] bool empty() const { return places_.empty(); }

  [[nodiscard]] std::vector<Line> Save() const;
  void RestoreVerdict(const Interned<Job>& job, const Line& line);

 private:
  // Changes a line, and keeps `due_` in step.
  void Edit(const Interned<Job>& job, auto&& edit);

  HashMap<Interned<Job>, Line> lines_;
  std::map<GroupKey, Head> places_;
  std::set<Turn> due_;  // The first of each line that is due.
};

}  // namespace muster
