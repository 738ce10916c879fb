#include "sim/report/waiting.h"

#include <algorithm>

namespace muster::sim {
namespace {

using Usage = std::map<Symbol, Account>;

struct Candidate {
  std::vector<const Pod*> waiting;
  std::int32_t started = 0;
};

// Gives each pod the first node that has room. For pods that are alike, no other way places more.
bool HasRoomFor(const Candidate& gang, const std::map<Symbol, Node>& nodes, Usage used) {
  std::int32_t missing = std::max(gang.waiting.front()->minimum - gang.started, 1);
  for (const Pod* pod : gang.waiting) {
    const auto node = std::ranges::find_if(nodes, [&](const auto& entry) {
      return Fits(pod->shape, entry.second, used[entry.first]);
    });
    if (node == nodes.end()) continue;
    used[node->first].Add(*pod->shape.demand);
    if (--missing == 0) return true;
  }
  return false;
}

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

std::vector<std::string> GangsThatFit(const Model& model) {
  Usage used;
  std::map<std::pair<GroupKey, Symbol>, Candidate> candidates;
  for (const auto& [name, pod] : model.server.pods()) {
    if (pod.takes_room()) used[pod.node].Add(*pod.shape.demand);
    const bool waits = model.scheduler.IsResponsibleFor(pod);
    if (pod.group.empty() ? !waits : pod.minimum == 0) continue;
    Candidate& gang = candidates[{pod.group, pod.group.empty() ? pod.meta.uid : Symbol()}];
    if (waits) gang.waiting.push_back(&pod);
    const bool succeeded = pod.phase == Phase::kSucceeded && !pod.meta.controller.uid.empty();
    if (succeeded || (pod.takes_room() && !pod.terminating())) ++gang.started;
  }
  std::vector<std::string> names;
  for (const auto& [key, gang] : candidates) {
    if (!gang.waiting.empty() && HasRoomFor(gang, model.server.nodes(), used))
      names.push_back(gang.waiting.front()->Family());
  }
  return names;
}

}  // namespace muster::sim
