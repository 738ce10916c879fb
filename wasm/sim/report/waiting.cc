#include "sim/report/waiting.h"

#include <algorithm>

namespace muster::sim {
namespace {

std::string Padded(std::string text, std::size_t width) {
  text.resize(std::max(text.size(), width) + 2, ' ');
  return text;
}

}  // namespace

Reasons::Reasons(Model& model) : scheduler_(model.scheduler) {
  for (protocol::GroupView& group : model.host.Groups()) {
    if (group.complete == false) incomplete_groups_[group.key] = std::move(group.message);
  }
}

std::string Reasons::Why(const Pod& pod) const {
  if (!pod.waiting()) return "";
  if (pod.spec->gated) return "it has scheduling gates";
  if (!scheduler_.IsResponsibleFor(pod))
    return Concat("the scheduler ", Quote(pod.scheduler), " is not modelled");
  const std::string* of_group = Find(incomplete_groups_, pod.group);
  if (of_group != nullptr && scheduler_.UsesMuster(pod)) return *of_group;
  if (scheduler_.IsHeld(pod)) return "its binding is under way";
  const Condition* scheduled = FindCondition(pod.status.conditions, kPodScheduled);
  return scheduled != nullptr ? Concat(scheduled->message) : "it has not been tried yet";
}

std::string WaitingTable(Model& model) {
  constexpr std::size_t kMostRows = 30;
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
  if (rows.empty()) return "No pod waits.\n";

  std::vector<const decltype(rows)::value_type*> shown;
  shown.reserve(rows.size());
  for (const auto& row : rows) shown.push_back(&row);
  std::ranges::sort(shown, {}, [](auto* row) {
    return std::pair(-row->second.created, std::tie(row->first.first, row->first.second));
  });
  shown.resize(std::min(shown.size(), kMostRows));
  std::size_t width = std::string_view("WAITING").size();
  for (const auto* row : shown) width = std::max(width, row->first.first.size());

  std::string text = Concat(Padded("WAITING", width), "PODS    WHY\n");
  for (const auto* row : shown) {
    const auto& [family, why] = row->first;
    text += Concat(Padded(family, width), Padded(Concat(row->second.pods), 6), why, "\n");
  }
  if (shown.size() < rows.size())
    text += Concat("and ", rows.size() - shown.size(), " more; -o json prints them all\n");
  return text;
}

}  // namespace muster::sim
