#include <algorithm>
#include <cmath>

#include "sim/cluster/agenda.h"
#include "sim/history/report.h"
#include "sim/history/summary.h"
#include "sim/report/table.h"

namespace muster::sim {
namespace {

std::string WithOneDecimal(double number) {
  const std::int64_t tenths = std::llround(number * 10);
  return Concat(tenths / 10, ".", tenths % 10);
}

// To the minute from an hour on.
std::string FormatWait(Millis wait) {
  return FormatElapsed(wait < kHour ? wait : (wait + kMinute / 2) / kMinute * kMinute);
}

std::string Totals(std::span<const Played> policies, const std::vector<Summary>& summaries) {
  Table table;
  if (policies.size() > 1) {
    table.StartRow("");
    for (const Played& played : policies) table.Add(played.policy);
  }
  const auto row = [&](std::string_view label, auto&& figure) {
    table.StartRow(label);
    for (const Summary& summary : summaries) table.Add(Concat(figure(summary)));
  };
  row("Jobs finished", [](const Summary& s) { return Concat(s.all.finished, " of ", s.all.jobs); });
  row("Last end after", [](const Summary& s) { return FormatWait(s.span); });
  row("GPU use",
      [](const Summary& s) { return s.gpu_use ? WithOneDecimal(*s.gpu_use) + " %" : "-"; });
  row("Evictions", [](const Summary& s) { return s.evictions; });
  row("GPU hours lost", [](const Summary& s) { return WithOneDecimal(s.gpu_hours_lost); });
  return table.Text();
}

std::string WaitTable(std::span<const Played> policies, const std::vector<Summary>& summaries) {
  constexpr auto kHeadings = Names("MEAN", "MEDIAN", "95TH", "WORST");
  Table table;
  if (policies.size() > 1) {
    table.StartRow("").Add("");
    for (const Played& played : policies) table.AddAcross(kHeadings.size(), played.policy);
  }
  table.StartRow("WAIT").Add("JOBS");
  for (std::size_t i = 0; i < policies.size(); ++i) {
    for (const std::string_view heading : kHeadings) table.Add(heading);
  }
  const auto row = [&](std::string_view prefix, auto&& waits_of) {
    const Waits& first = waits_of(summaries.front());
    table.StartRow(Concat(prefix, first.label)).Add(Concat(first.jobs));
    for (const Summary& summary : summaries) {
      const Waits& waits = waits_of(summary);
      for (const Millis wait : {waits.mean, waits.median, waits.p95, waits.worst})
        table.Add(waits.finished > 0 ? FormatWait(wait) : "-");
    }
  };
  row("", [](const Summary& summary) { return summary.all; });
  for (std::size_t i = 0; i < summaries.front().by_queue.size(); ++i)
    row("queue ", [i](const Summary& summary) { return summary.by_queue[i]; });
  for (std::size_t i = 0; i < summaries.front().by_size.size(); ++i)
    row("", [i](const Summary& summary) { return summary.by_size[i]; });
  return table.Text();
}

std::string Unfinished(const History& history, const Played& played, bool names_policy) {
  constexpr std::int64_t kMostRows = 30;
  Table table;
  table.StartRow("NEVER RAN").Add(names_policy ? "WHY, WITH " + played.policy : "WHY");
  std::int64_t count = 0;
  for (std::size_t i = 0; i < history.jobs.size(); ++i) {
    if (!played.fates[i].finished && ++count <= kMostRows)
      table.StartRow(Shorten(history.jobs[i].name, 60)).Add(played.fates[i].why_not);
  }
  if (count == 0) return "";
  return Concat(
      "\n", table.Text(),
      count > kMostRows ? Concat("and ", count - kMostRows, " more; -o json has all\n") : "");
}

}  // namespace

std::string ReportAsText(const History& history, std::span<const Played> policies) {
  std::vector<Summary> summaries;
  for (const Played& played : policies) summaries.push_back(Summarize(history, played));
  std::string text = Concat(Totals(policies, summaries), "\n", WaitTable(policies, summaries));
  for (const Played& played : policies) text += Unfinished(history, played, policies.size() > 1);
  return text;
}

std::string NotesOn(const History& history, std::span<const Played> policies) {
  std::string text = history.notes.Text();
  for (const Played& played : policies) {
    if (const std::string more = played.notes.Text(); !text.contains(more)) text += more;
    const auto never =
        std::ranges::count_if(played.fates, [](auto& fate) { return !fate.finished; });
    if (never == 0) continue;
    text += Concat("note: ", played.policy, played.policy.empty() ? "" : ": ",
                   "the waits leave out ", CountOf(never, "job"), " that never ran\n");
  }
  return text;
}

}  // namespace muster::sim
