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

std::map<std::string_view, std::int64_t> GangsByReason(const Cluster& cluster) {
  std::map<std::string_view, std::int64_t> gangs;
  for (const auto& [key, group] : cluster.groups.groups()) {
    const Minimum minimum = cluster.groups.MinimumOf(key, group);
    if (const auto report = Describe(group, minimum, cluster.gangs.StateOf(key)))
      ++gangs[NameOf(report->reason)];
  }
  return gangs;
}

}  // namespace

void Views::WriteMetrics(json::Writer& out) const {
  const CallCounters& counters = cluster_.calls.counters();
  out.Object([&] {
    out.Field("leading", cluster_.Leads());
    out.Field("writesSaved",
              counters.ended[Outcome::kOverwritten] + counters.ended[Outcome::kSkipped]);
    out.Key("executions").Object([&] {
      counters.executions.Each([&](CallType type, const DurationsByResult& durations) {
        WriteDurations(out.Key(NameOf(type)), durations);
      });
    });
    WriteDurations(out.Key("gangWaits"), reservations_.waits());
    out.Key("gangs").Object([&] {
      for (const auto& [reason, count] : GangsByReason(cluster_)) out.Field(reason, count);
    });
    out.Key("watchAgeMs").Object([&] {
      cluster_.sources.Each([&](ApiResource resource, const Source& source) {
        if (source.last_heard) out.Field(NameOf(resource), cluster_.now - *source.last_heard);
      });
    });
  });
}

}  // namespace muster
