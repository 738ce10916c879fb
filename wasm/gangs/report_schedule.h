#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "base/deadlines.h"
#include "gangs/report.h"

namespace muster {

// Decides when a group's report is written to its members: once it has stopped changing. Each
// round costs a write for every member, so a large group must be quiet for longer, and longer
// again after each round. That bounds the rounds however its members trickle in.
class ReportSchedule {
 public:
  struct Entry {
    Report report;
    std::int32_t rounds = 0;
    Millis due = kNever;
  };
  using State = std::map<GroupKey, Entry>;
  struct Due {
    GroupKey key;
    Report report;
  };

  // Call it after any change to the group: a new member needs the report even if that is the same.
  void Update(const GroupKey& key, std::optional<Report> report, std::int32_t size, Millis now);
  void RetryLater(const GroupKey& key, Millis now);
  void CountRound(const GroupKey& key);

  std::optional<Due> PopDue(Millis now);
  [[nodiscard]] Millis NextDue() const { return due_.Next(); }

  [[nodiscard]] const State& Save() const { return entries_; }
  void Restore(const State& state);

 private:
  void SetDue(const GroupKey& key, Entry& entry, Millis at);

  State entries_;
  Deadlines<GroupKey> due_;
};

}  // namespace muster
