#include "sim/report/waiting.h"

#include <algorithm>
#include <ranges>

#include "sim/report/table.h"

namespace muster::sim {
namespace {

constexpr std::size_t kMostRows = 30;

}  // namespace

Reasons::Reasons(Model& model) : scheduler_(model.scheduler) {
  for (protocol::GroupView& group : model.host.Groups()) {
    if (group.complete == false) answers_[group.key] = std::move(group.message);
  }
  for (protocol::WaitingJob& job : model.host.Queue()) {
    if (job.reason != GroupReason::kPlacing) answers_[job.key] = std::move(job.message);
  }
}

std::string Reasons::Why(const Pod& pod) const {
  if (!pod.waiting()) return "";
  if (pod.spec->gated) return "it has scheduling gates";
  if (!scheduler_.IsResponsibleFor(pod))
    return Concat("the scheduler ", Quote(pod.scheduler), " is not modelled");
  const std::string* answer = Find(answers_, pod.Job());
  if (answer != nullptr && scheduler_.UsesMuster(pod)) return *answer;
  if (scheduler_.IsHeld(pod)) return "its binding is under way";
  const Condition* scheduled = FindCondition(pod.status.conditions, kPodScheduled);
  return scheduled != nullptr ? Concat(scheduled->message) : "it has not been tried yet";
}

std::string WaitingTable(Model& model) {
  struct Row {
    Millis created = 0;
    std::int64_t pods = 0;
  };
  const Reasons reasons(model);
  std::map<std::pair<std::string, std::string>, Row> rows;
  for (const auto& [name, pod] : model.server.pods()) {
    if (!pod.waiting()) continue;
    Row& row = rows[{pod.Family(), reasons.Why(pod)}];
    row = {std::max(row.created, pod.meta.created), row.pods + 1};
  }
  for (const auto& [workload, pods, why] : model.controllers.AllUncreated())
    rows[{workload.ToString(), why}].pods += pods;
  if (rows.empty()) return "No pod waits.\n";

  std::vector<const decltype(rows)::value_type*> shown;
  shown.reserve(rows.size());
  for (const auto& row : rows) shown.push_back(&row);
  std::ranges::sort(shown, {}, [](auto* row) {
    return std::pair(-row->second.created, std::tie(row->first.first, row->first.second));
  });
  shown.resize(std::min(shown.size(), kMostRows));

  Table table;
  table.StartRow("WAITING").Add("PODS  ").Add("WHY");
  for (const auto* row : shown)
    table.StartRow(row->first.first).Add(Concat(row->second.pods)).Add(row->first.second);
  if (shown.size() == rows.size()) return table.Text();
  return Concat(table.Text(), "and ", rows.size() - shown.size(),
                " more; -o json prints the pods\n");
}

std::string BrokenTable(Model& model, const Tally<GroupKey>& lost_members) {
  std::map<GroupKey, std::string> broken;
  for (const auto& [key, pods] : lost_members) broken[key] = "it has lost all its pods";
  for (const protocol::GroupView& group : model.host.Groups()) {
    broken.erase(group.key);
    if (group.complete == false && group.counts[Stage::kBound] > 0)
      broken[group.key] = group.message;
  }
  // Those are in the other table.
  for (const auto& [name, pod] : model.server.pods()) {
    if (pod.waiting()) broken.erase(pod.group);
  }
  if (broken.empty()) return "";

  Table table;
  table.StartRow("BROKEN").Add("WHY");
  for (const auto& [key, why] : broken | std::views::take(kMostRows))
    table.StartRow(key.DisplayName()).Add(why);
  return Concat(table.Text(), broken.size() > kMostRows
                                  ? Concat("and ", broken.size() - kMostRows, " more\n")
                                  : "");
}

}  // namespace muster::sim
