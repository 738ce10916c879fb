#include "json/writer.h"
#include "sim/history/csv.h"
#include "sim/history/report.h"
#include "sim/history/summary.h"

namespace muster::sim {
namespace {

using json::Writer;

// Exact, and with no more decimals than it takes.
std::string InSeconds(Millis time) {
  std::string text = Concat(time / kSecond, ".", Concat(kSecond + time % kSecond).substr(1));
  while (text.ends_with('0')) text.pop_back();
  if (text.ends_with('.')) text.pop_back();
  return text;
}

void WriteTime(Writer& out, std::string_view key, Millis time) {
  out.Key(key).Raw(InSeconds(time));
}

void WriteWaits(Writer& out, const Waits& waits) {
  out.Object([&] {
    out.Field("label", waits.label);
    out.Field("jobs", waits.jobs);
    out.Field("finished", waits.finished);
    if (waits.finished == 0) return;
    WriteTime(out, "mean", waits.mean);
    WriteTime(out, "median", waits.median);
    WriteTime(out, "p95", waits.p95);
    WriteTime(out, "worst", waits.worst);
  });
}

void WriteSummary(Writer& out, const Summary& summary) {
  WriteTime(out, "span", summary.span);
  out.FieldIfSet("gpuUse", summary.gpu_use);
  out.Field("evictions", summary.evictions);
  out.Field("gpuHoursLost", summary.gpu_hours_lost);
  WriteWaits(out.Key("waits"), summary.all);
  out.Key("waitsByQueue").Array([&] {
    for (const Waits& waits : summary.by_queue) WriteWaits(out, waits);
  });
  out.Key("waitsBySize").Array([&] {
    for (const Waits& waits : summary.by_size) WriteWaits(out, waits);
  });
}

// A gang's pods are bound one by one, and a step that lasts under a second says nothing.
void WriteGpuCounts(Writer& out, const std::vector<GpuCount>& counts) {
  for (std::size_t i = 0; i < counts.size(); ++i) {
    if (i + 1 < counts.size() && counts[i + 1].at / kSecond == counts[i].at / kSecond) continue;
    out.Object([&] {
      out.Field("at", counts[i].at / kSecond);
      out.Field("used", counts[i].used);
      out.Field("total", counts[i].total);
    });
  }
}

void WriteStint(Writer& out, const Stint& stint) {
  WriteTime(out, "start", stint.start);
  WriteTime(out, "end", stint.end);
  out.Key("nodes").Object([&] {
    for (const auto& [node, pods] : stint.nodes) out.Field(node, pods);
  });
}

void WriteJob(Writer& out, const PastJob& job, const Fate& fate) {
  out.Field("name", job.name);
  out.Field("namespace", job.Namespace());
  out.Field("queue", QueueOf(job));
  out.Field("priority", job.priority);
  out.Field("pods", job.Pods());
  out.Field("totalGpus", job.Gpus());
  WriteTime(out, "submit", job.submit);
  if (fate.finished) WriteStint(out, *fate.finished);
  else out.Field("why", fate.why_not);
  if (fate.evicted.empty()) return;
  out.Key("evicted").Array([&] {
    for (const Stint& stint : fate.evicted) out.Object([&] { WriteStint(out, stint); });
  });
}

void WritePolicy(Writer& out, const History& history, const Played& played) {
  out.FieldIfSet("settings", played.policy);
  WriteSummary(out, Summarize(history, played));
  out.Key("gpus").Array([&] { WriteGpuCounts(out, played.gpus); });
  out.Key("jobs").Array([&] {
    for (std::size_t i = 0; i < history.jobs.size(); ++i)
      out.Object([&] { WriteJob(out, history.jobs[i], played.fates[i]); });
  });
}

}  // namespace

std::string ReportAsCsv(const History& history, std::span<const Played> policies) {
  const bool compares = policies.size() > 1;
  std::string text = Concat("name,submit,start,end", compares ? ",settings" : "", "\n");
  for (const Played& played : policies) {
    for (std::size_t i = 0; i < history.jobs.size(); ++i) {
      const PastJob& job = history.jobs[i];
      const auto& run = played.fates[i].finished;
      text += Concat(csv::TextCell(job.name), ",", InSeconds(job.submit), ",",
                     run ? Concat(InSeconds(run->start), ",", InSeconds(run->end)) : ",",
                     compares ? "," + csv::TextCell(played.policy) : "", "\n");
    }
  }
  return text;
}

std::string ReportAsJson(const History& history, std::span<const Played> policies) {
  const auto write = [&](Writer& out) {
    WriteTime(out, "start", history.start);
    out.Key("policies").Array([&] {
      for (const Played& played : policies) out.Object([&] { WritePolicy(out, history, played); });
    });
  };
  return json::ObjectText(write) + "\n";
}

}  // namespace muster::sim
