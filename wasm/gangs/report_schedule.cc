#include "gangs/report_schedule.h"

#include <algorithm>
#include <utility>

#include "base/containers.h"

namespace muster {
namespace {

Millis QuietPeriod(const Report& report, std::int32_t size, std::int32_t rounds) {
  constexpr std::int32_t kSmallGroup = 32;
  if (report.ready || size <= kSmallGroup) return kSecond;
  const Backoff quiet{
      .first = std::max(kSecond, Millis{size} * 10), .factor = 4, .longest = 30 * kMinute};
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
  due_.Set(key, starts_over ? now + quiet : std::min(now + quiet, due_.At(key)));
}

void ReportSchedule::RetryLater(const GroupKey& key, Millis now) {
  if (entries_.contains(key)) due_.SetIfEarlier(key, now + 30 * kSecond);
}

void ReportSchedule::CountRound(const GroupKey& key) {
  if (Entry* entry = Find(entries_, key))
    entry->rounds = entry->report.ready ? 0 : entry->rounds + 1;
}

std::optional<ReportSchedule::Due> ReportSchedule::PopDue(Millis now) {
  return due_.PopDue(now).transform(
      [&](const GroupKey& key) { return Due{key, entries_[key].report}; });
}

}  // namespace muster
