#include "gangs/gang_rule.h"

#include <algorithm>
#include <utility>

namespace muster {

std::string_view TextOf(Refusal refusal) {
  using enum Refusal;
  switch (refusal) {
    case kInvalidGroup: return "muster.sched: the pod's group or its minimum is invalid";
    case kUnknownMinimum: return "muster.sched: the minimum of the pod's group is not known";
    case kTooFewMembers: return "muster.sched: the pod's gang has too few members";
    case kBackingOff:
      return "muster.sched: the pod's gang could not start as a whole and is backing off";
    case kOtherGangFirst: return "muster.sched: another gang goes first";
    case kDeadline: return "muster.sched: the pod's gang was not complete by its deadline";
    case kPodDeleted: return "muster.sched: the pod is deleted or has finished";
    case kPodGated: return "muster.sched: the pod has scheduling gates";
    case kPodUnknown: return "muster.sched: the watch did not show the pod in time";
    case kGroupChanged: return "muster.sched: the pod moved to another group";
    case kNodeUnavailable: return "muster.sched: the node is deleted or cordoned";
    case kBindingElsewhere: return "muster.sched: the pod is being bound to another node";
    case kNotPlanned: return "muster.sched: the pod waits to be planned";
    case kDoesNotFit: return "muster.sched: the pod's job does not fit the room that is left";
    case kNeverFits: return "muster.sched: the pod's gang does not fit even an empty cluster";
    case kNodeNotOffered: return "muster.sched: the pod is planned for another node";
    case kPlanLost: return "muster.sched: the room for the rest of the pod's gang is gone";
    case kRoomTaken: return "muster.sched: the node's room is taken, or is not for this pod";
    case kNoQuota: return "muster.sched: the pod's queue does not allow its job to start";
    case kNotLeader:
      return "muster.sched: the Lease does not name the scheduler beside this replica";
  }
  std::unreachable();
}

Progress ProgressOf(const Group& group, const Minimum& minimum) {
  const auto& messages = group.unfit_messages;
  const RoleMinimum* role =
      group.Placed() >= minimum.count ? ShortRole(group, minimum, &Headcount::Placed) : nullptr;
  return {group.Placed(), group.unfit, messages.empty() ? Symbol() : messages.begin()->first,
          role != nullptr ? role->role : Symbol()};
}

std::optional<Refusal> WhyNotWhole(const Group& group, const Minimum& minimum) {
  if (minimum.kind == Minimum::Kind::kInvalid) return Refusal::kInvalidGroup;
  if (minimum.kind == Minimum::Kind::kUnknown) return Refusal::kUnknownMinimum;
  if (!Reaches(group, minimum, &Headcount::Schedulable)) return Refusal::kTooFewMembers;
  return std::nullopt;
}

const RoleMinimum* ShortRole(const Group& group, const Minimum& minimum, Measure measure) {
  const auto role = std::ranges::find_if(minimum.roles, [&](const RoleMinimum& each) {
    return (group.OfRole(each.role).*measure)() < each.count;
  });
  return role != minimum.roles.end() ? &*role : nullptr;
}

Millis BackoffFor(std::int32_t members, std::int32_t earlier_expiries) {
  constexpr Backoff kBackoff{.first = 15 * kSecond, .factor = 2, .longest = 10 * kMinute};
  constexpr Millis kPerMember = 40;  // Two writes at the scheduler's default 50 a second.
  return kBackoff.After(earlier_expiries) + members * kPerMember;
}

}  // namespace muster
