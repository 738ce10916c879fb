// The reply to the query `metrics`.
#include <map>

#include "engine/views.h"
#include "gangs/report.h"

namespace muster {
namespace {

void WriteHistogram(json::Writer& out, const Histogram& histogram) {
  out.Object([&] {
    out.Field("sumMs", histogram.sum);
    out.Key("counts").Array([&] {
      for (const std::int64_t count : histogram.counts) out.Value(count);
    });
  });
}

void WriteDurations(json::Writer& out, const DurationsByResult& durations) {
  out.Object([&] {
    WriteHistogram(out.Key("success"), durations.success);
    WriteHistogram(out.Key("error"), durations.error);
  });
}

std::map<std::string_view, std::int64_t> GangsByReason(const Components& parts) {
  std::map<std::string_view, std::int64_t> gangs;
  for (const auto& [key, group] : parts.groups.groups()) {
    if (const auto report = parts.gangs.ReportOn(key, Figures::kLatest))
      ++gangs[NameOf(report->reason)];
  }
  return gangs;
}

}  // namespace

void Views::WriteMetrics(json::Writer& out) const {
  const CallCounters& counters = parts_.calls.counters();
  out.Object([&] {
    out.Field("leading", parts_.Leads());
    out.Field("writesSaved",
              counters.ended[Outcome::kOverwritten] + counters.ended[Outcome::kSkipped]);
    out.Key("executions").Object([&] {
      counters.executions.Each([&](CallType type, const DurationsByResult& durations) {
        WriteDurations(out.Key(NameOf(type)), durations);
      });
    });
    WriteDurations(out.Key("gangWaits"), bind_calls_.waits());
    out.Key("gangs").Object([&] {
      for (const auto& [reason, count] : GangsByReason(parts_)) out.Field(reason, count);
    });
    out.Key("watchAgeMs").Object([&] {
      parts_.cursors.Each([&](ApiResource resource, const WatchCursor& cursor) {
        if (cursor.last_heard) out.Field(NameOf(resource), parts_.now - *cursor.last_heard);
      });
    });
  });
}

}  // namespace muster
