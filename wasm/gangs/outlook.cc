// What a gang's users are told about it.
#include <algorithm>

#include "gangs/gangs.h"
#include "queue/prospects.h"

namespace muster {

std::optional<Report> Gangs::ReportOn(const GroupKey& key, Figures figures) const {
  const Group& group = Checked(groups_.FindGroup(key));
  const Minimum minimum = groups_.MinimumOf(key, group);
  Outlook outlook = OutlookOf(key, group, minimum);
  const Verdict* verdict = settings_.planning ? lineup_.VerdictOn(key) : nullptr;
  const auto reason = verdict != nullptr ? ReasonFor(*verdict) : std::nullopt;
  const bool is_gang = minimum.kind == Minimum::Kind::kGang;
  if (reason && figures == Figures::kLatest) {
    if (is_gang) outlook.verdict = {false, *reason, WordsFor(*verdict)};
  } else if (const Bulletin::Answer* answer = lineup_.bulletin().AnswerOf(key);
             answer != nullptr && figures == Figures::kAnnounced &&
             (reason || verdict == nullptr)) {
    outlook.verdict = {false, answer->reason, answer->message};
  } else if (reason && !(is_gang && IsComplete(group, minimum))) {
    return std::nullopt;
  }
  return Describe(group, minimum, StateOf(key), outlook);
}

Outlook Gangs::OutlookOf(const GroupKey& key, const Group& group, const Minimum& minimum) const {
  const Gang& gang = StateOf(key);
  const bool tries_blindly =
      gang.state == GangState::kHolding ||
      (VerdictOn(key) == Verdict::Kind::kUnknown && group.count[Stage::kPending] > 0);
  Outlook outlook{.is_planned = settings_.planning && !tries_blindly,
                  .hides_rival = settings_.queue.hides_other_namespaces && gang.beaten_by &&
                                 gang.beaten_by->ns != key.ns,
                  .remarks = settings_.planning ? RemarksOn(key, group) : ""};
  const auto& [required, preferred, unsupported] = minimum.topology;
  for (const Symbol& level : {required, preferred}) {
    if (level.empty() || cache_.node_count() == 0) continue;
    if (!planner_.LayoutFor(required, preferred).LevelOf(level)) outlook.unknown_level = level;
  }
  return outlook;
}

std::string Gangs::RemarksOn(const GroupKey& key, const Group& group) const {
  std::string remarks;
  if (!group.bad_run_times.empty()) remarks = RemarkOnRunTime(group.bad_run_times.begin()->first);
  if (settings_.queue.queues.empty() || group.waiting == 0) return remarks;
  // Volcano gives every PodGroup its default queue.
  const Symbol named =
      group.peer_queues.empty() ? groups_.QueueNamedFor(key) : group.peer_queues.begin()->first;
  if (!named.empty() && named != kDefaultQueue &&
      std::ranges::count(settings_.queue.QueuesOf(key.ns), named) == 0)
    remarks += Concat("; its namespace has no queue ", Quote(named),
                      ", which another scheduler's key names");
  return remarks;
}

}  // namespace muster
