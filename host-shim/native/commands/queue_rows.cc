#include "commands/queue_rows.h"

#include <algorithm>
#include <tuple>

#include "commands/conditions.h"
#include "commands/mirror.h"
#include "protocol/standing.h"

namespace muster::shim {
namespace {

using enum GroupReason;

void AddPod(QueueRow& row, const protocol::PodView& pod, Host& host) {
  const bool is_first = row.pods++ == 0;
  row.created = is_first ? pod.created : std::min(row.created, pod.created);
  row.priority = is_first ? pod.priority : std::max(row.priority, pod.priority);
  // Only this query names the resources, whatever the node.
  const auto fields = [&](json::Writer& out) {
    out.Field("what", "fit");
    protocol::Write(out.Key("pod"), PodRef{{pod.ns, pod.name}, pod.uid});
    out.Field("name", "any");
  };
  host.Ask<protocol::Fit>("query", fields, [&row](const Answer<protocol::Fit>& fit) {
    if (!fit) throw Failure("cannot get a pod's requests: ", fit.error().message);
    for (const auto& [resource, amount] : fit->requests) row.requests[resource] += amount;
  });
}

// A report that all is well is from before these pods had to wait.
void TakeReport(QueueRow& row, const Condition& report, Millis now) {
  if (report.status != "False") return;
  row.reason = report.reason;
  row.message = report.message;
  if (IsOneOf(row.reason, kNeverFits, kAboveLimit, kUnknownQueue, kInvalidGroup, kUnknownMinimum,
              kWaitingForMembers, kSchedulingGated))
    return;
  const protocol::Standing standing = protocol::ReadStanding(report.message);
  row.message = standing.WithoutFigures();
  row.place = standing.place;
  row.queue = standing.queue;
  row.is_overdue = standing.expected_start && *standing.expected_start < now;
  if (!row.is_overdue) row.expected_start = standing.expected_start;
}

// Places are written at different times, so they can contradict one another. They still tell how
// the queues take turns, and within a queue the order follows from the pods.
void Sort(std::vector<QueueRow>& rows) {
  std::ranges::sort(rows, {}, [](const QueueRow& row) {
    return std::tuple(row.place == 0, !row.reason.empty(), row.place, row.created, row.key);
  });
  const auto turn_of = [](const QueueRow& row) {
    return std::tuple(!IsOneOf(row.reason, kPartial, kDegraded), -std::int64_t{row.priority},
                      row.created, row.place, row.key);
  };
  std::map<std::string, std::map<decltype(turn_of(QueueRow{})), QueueRow>> queues;
  for (const QueueRow& row : rows) {
    if (row.place != 0) queues[row.queue].emplace(turn_of(row), row);
  }
  for (QueueRow& row : rows) {
    if (row.place == 0) break;
    auto& rest = queues.at(row.queue);
    row = std::move(rest.extract(rest.begin()).mapped());
  }
}

}  // namespace

std::vector<QueueRow> ReadQueueRows(Host& host, const std::vector<std::string>& schedulers,
                                    Millis now) {
  std::map<GroupKey, std::pair<QueueRow, Reports>> jobs;
  ForEach<protocol::PodView>(host, [&](const protocol::PodView& pod) {
    if (pod.stage != Stage::kPending && pod.stage != Stage::kGated) return;
    if (std::ranges::count(schedulers, pod.scheduler_name.view()) == 0 &&
        ConditionOf(pod, kGroupReady).reason.empty())
      return;
    auto& [row, reports] = jobs[pod.Job()];
    AddPod(row, pod, host);
    reports.Count(pod);
  });
  std::vector<QueueRow> rows;
  for (auto& [key, job] : jobs) {
    QueueRow& row = rows.emplace_back(std::move(job.first));
    row.key = key;
    TakeReport(row, job.second.MostCommon(), now);
  }
  Sort(rows);
  return rows;
}

}  // namespace muster::shim
