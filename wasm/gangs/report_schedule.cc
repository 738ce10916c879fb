#include "gangs/report_schedule.h"

#include <algorithm>
#include <utility>

#include "base/check.h"
#include "base/containers.h"

namespace muster {
namespace {

Millis QuietPeriod(const Report& report, std::int32_t size, std::int32_t rounds) {
  constexpr std::int32_t kSmallGroup = 32;
  const Millis shortest = report.is_passing ? 5 * kSecond : kSecond;
  if (report.ready || size <= kSmallGroup) return shortest;
  const Backoff quiet{
      .first = std::max(shortest, Millis{size} * 10), .factor = 4, .longest = 30 * kMinute};
  return quiet.After(rounds);
}

}  // namespace

void ReportSchedule::Update(const GroupKey& key, std::optional<Report> report, std::int32_t size,
                            Millis now) {
  if (!report) {
    entries_.erase(key);
    due_.Clear(key);
    return;
  }
  Entry& entry = entries_[key];
  const Millis quiet = QuietPeriod(*report, size, entry.rounds);
  // A stuck gang changes every few minutes, so a longer quiet might never come.
  constexpr Millis kLongestQuiet = 3 * kMinute;
  const bool starts_over = entry.report != *report && quiet <= kLongestQuiet;
  entry.report = std::move(*report);
  SetDue(key, entry, starts_over ? now + quiet : std::min(now + quiet, entry.due));
}

void ReportSchedule::RetryLater(const GroupKey& key, Millis now) {
  if (Entry* entry = Find(entries_, key))
    SetDue(key, *entry, std::min(entry->due, now + 30 * kSecond));
}

void ReportSchedule::CountRound(const GroupKey& key) {
  if (Entry* entry = Find(entries_, key))
    entry->rounds = entry->report.ready ? 0 : entry->rounds + 1;
}

std::optional<ReportSchedule::Due> ReportSchedule::PopDue(Millis now) {
  return due_.PopDue(now).transform([&](const GroupKey& key) {
    Entry& entry = Checked(Find(entries_, key));
    entry.due = kNever;
    return Due{key, entry.report};
  });
}

void ReportSchedule::Restore(const State& state) {
  entries_ = state;
  for (const auto& [key, entry] : entries_) due_.Set(key, entry.due);
}

void ReportSchedule::SetDue(const GroupKey& key, Entry& entry, Millis at) {
  entry.due = at;
  due_.Set(key, at);
}

}  // namespace muster
