#include "gangs/report.h"

#include <algorithm>

#include "base/check.h"
#include "base/text.h"
#include "protocol/standing.h"

namespace muster {
namespace {

using enum GroupReason;

Report Waiting(GroupReason reason, const auto&... message) {
  return {false, reason, Concat(message...)};
}

Report Shortage(const Headcount& heads, std::int32_t minimum) {
  const std::int32_t gated = heads.count[Stage::kGated];
  const std::int32_t created = heads.Schedulable() + gated;
  if (gated == 0) return Waiting(kWaitingForMembers, created, " of ", minimum, " created");
  return Waiting(created < minimum ? kWaitingForMembers : kSchedulingGated, created, " of ",
                 minimum, " created; ", gated, gated == 1 ? " has" : " have", " scheduling gates");
}

// A pod does not show its operator's mode, but it does show what such a mode would leave waiting.
std::string_view WordOnStages(const Group& group, std::int32_t minimum) {
  const std::int32_t unbound = group.Live() - group.count[Stage::kBound];
  const std::int32_t missing = minimum - group.Running() - unbound;
  const auto& made_by = group.made_by;
  if (missing <= 0 || unbound == 0) return {};
  if (made_by[Maker::kExclusiveJobSet] > 0)
    return "with exclusive-topology, a JobSet creates the rest only after these are bound";
  if (made_by[Maker::kJobSet] > 0)
    return "with dependsOn or InOrder, a JobSet creates the rest only after these run";
  if (made_by[Maker::kLeaderOfSet] == group.Live())
    return "with LeaderReady or exclusive-topology, the workers are created only after the leader "
           "is bound";
  if (made_by[Maker::kMpiWorker] == group.Live() && missing == 1)
    return "with WaitForWorkersReady, the launcher is created only after these run";
  if (made_by[Maker::kStatefulSet] > 0 && unbound == 1)
    return "with OrderedReady, a StatefulSet creates the next pod only after this one runs";
  return {};
}

Report MissingMembers(const Group& group, const Minimum& minimum) {
  Report report = Shortage(group, minimum.count);
  if (const RoleMinimum* role = ShortRole(group, minimum, &Headcount::Schedulable)) {
    Report of_role = Shortage(group.OfRole(role->role), role->count);
    of_role.message = Concat("role ", Quote(role->role), ": ", of_role.message);
    if (group.Schedulable() >= minimum.count) return of_role;
    report.message += Concat("; ", of_role.message);
  }
  if (const auto stages = WordOnStages(group, minimum.count); !stages.empty())
    report.message += Concat("; ", stages);
  return report;
}

Report Placement(const Group& group, const Minimum& minimum, const Gang& gang, bool is_planned) {
  // A stuck gang goes round and round. Its last full attempt stands for all of that, so that the
  // rounds cost no writes, unless by now no member fits at all.
  const bool none_fit = !is_planned && group.Running() + group.unfit >= minimum.count;
  const bool remembered = gang.at_last_expiry && !none_fit;
  const Progress progress = remembered   ? *gang.at_last_expiry
                            : is_planned ? Progress{group.Placed()}
                                         : ProgressOf(group, minimum);
  const std::string placed =
      progress.short_role.empty()
          ? Concat(std::min(progress.placed, minimum.count), " of ", minimum.count, " placed")
          : Concat(progress.placed, " placed, but too few of the role ",
                   Quote(progress.short_role));
  if (progress.unfit > 0) {
    const std::int32_t untried = minimum.count - progress.placed - progress.unfit;
    return Waiting(kDoesNotFit, placed, untried > 0 ? Concat("; ", untried, " not tried yet") : "",
                   "; ", progress.unfit, progress.unfit == 1 ? " does" : " do",
                   " not fit: ", CauseIn(progress.unfit_because));
  }
  if (remembered) return Waiting(kTimedOut, placed, " by the deadline");
  return {false, kPlacing, placed, is_planned};
}

Report WhatItWaitsFor(const Group& group, const Minimum& minimum, const Gang& gang,
                      const Outlook& outlook) {
  if (!Reaches(group, minimum, &Headcount::Schedulable)) return MissingMembers(group, minimum);
  if (gang.beaten_by) {
    return Waiting(kWaitingForGang, "waiting for ",
                   outlook.hides_rival ? "a gang of another namespace"
                                       : "the gang " + gang.beaten_by->DisplayName(),
                   ", which goes first");
  }
  return outlook.verdict ? *outlook.verdict : Placement(group, minimum, gang, outlook.is_planned);
}

Report Standing(const Group& group, const Minimum& minimum, const Gang& gang,
                const Outlook& outlook) {
  if (IsComplete(group, minimum)) {
    return Report{true, kComplete, Concat(minimum.count, " of ", minimum.count, " placed")};
  }
  Report report = WhatItWaitsFor(group, minimum, gang, outlook);
  if (gang.was_complete || group.count[Stage::kBound] > 0) {
    report.reason = gang.was_complete ? kDegraded : kPartial;
    report.message = Concat(gang.was_complete ? "was complete, now" : "partial, with only",
                            BoundSoFar(group.Running()), report.message);
  }
  return report;
}

}  // namespace

std::optional<Report> Describe(const Group& group, const Minimum& minimum, const Gang& gang,
                               const Outlook& outlook) {
  if (group.Live() == 0) return std::nullopt;
  if (minimum.kind == Minimum::Kind::kNoGang && !outlook.verdict) return std::nullopt;
  if (minimum.kind == Minimum::Kind::kInvalid) return Waiting(kInvalidGroup, minimum.problem);
  if (minimum.kind == Minimum::Kind::kUnknown) return Waiting(kUnknownMinimum, minimum.problem);

  Report report = minimum.kind == Minimum::Kind::kGang ? Standing(group, minimum, gang, outlook)
                                                       : Checked(outlook.verdict);
  std::string remarks;
  if (gang.hung_up_after && minimum.kind == Minimum::Kind::kGang && !report.ready) {
    remarks += Concat("; the scheduler hung up after ", FormatDuration(*gang.hung_up_after),
                      ": set the bind extender's httpTimeout above the gang timeout");
  }
  const Symbol& level = outlook.unknown_level;
  if (!level.empty() && !report.message.contains(Quote(level)))
    remarks += Concat("; no node has the label ", Quote(level), ", which its topology names");
  if (const Symbol& setting = minimum.topology.unsupported; !setting.empty())
    remarks += Concat("; Muster does not honour ", setting);
  remarks += outlook.remarks;
  // They quote users, whose text must not follow what programs read.
  if (!remarks.empty())
    report.message.insert(protocol::ReadStanding(report.message).cause.size(), remarks);
  return report;
}

std::string RemarkOnRunTime(const Symbol& bad_run_time) {
  return Concat("; ", kRunTimeAnnotation, " is ", Quote(bad_run_time),
                ", which is no duration such as 90m or 1h30m, and counts as absent");
}

std::string CauseIn(std::string_view scheduler_message) {
  constexpr std::string_view kLeadIn = " nodes are available: ";
  constexpr std::size_t kLongest = 300;
  const auto lead_in = scheduler_message.find(kLeadIn);
  if (lead_in == std::string_view::npos) return Shorten(scheduler_message, kLongest);
  std::string_view rest = scheduler_message.substr(lead_in + kLeadIn.size());
  rest = rest.substr(0, rest.find(". "));
  if (rest.ends_with('.')) rest.remove_suffix(1);

  // Each cause starts with a count of nodes, which changes with the cluster and says little.
  std::string causes;
  while (!rest.empty()) {
    const auto digits = rest.find_first_not_of("0123456789");
    if (digits != 0 && digits != std::string_view::npos && rest[digits] == ' ')
      rest.remove_prefix(digits + 1);
    const auto comma = rest.find(", ");
    const auto length = comma == std::string_view::npos ? rest.size() : comma + 2;
    causes += rest.substr(0, length);
    rest.remove_prefix(length);
  }
  return Shorten(causes, kLongest);
}

}  // namespace muster
