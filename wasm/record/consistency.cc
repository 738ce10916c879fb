#include "record/consistency.h"

#include "base/text.h"

namespace muster {
namespace {

std::unexpected<Error> Broken(const auto&... cause) {
  return Refuse(ErrorCode::kInvalidField, Concat(cause...));
}

// Those that the engine divides or multiplies by.
Status CheckSettings(const LoadedState& state) {
  const Config& config = state.cluster.config;
  if (state.cluster.now > kLatestTime) return Broken("the time is past the year 9999");
  if (config.throttle.rate.per_second < 0.001) return Broken("qps is too low");
  if (config.gang_timeout > 24 * kHour) return Broken("the gang timeout is too long");
  if (config.scoring.target_utilization < 1 || config.scoring.target_utilization > 100)
    return Broken("the target utilization is not from 1 to 100");
  return {};
}

Status CheckReservations(const LoadedState& state) {
  for (const auto& [uid, reservation] : state.reservations) {
    if (!IsValid(reservation.pod) || reservation.pod.uid != uid)
      return Broken("the reservation ", Quote(uid), " is not for a valid pod with that UID");
  }
  return {};
}

Status CheckLoad(const LoadedState& state) {
  const Cluster& cluster = state.cluster;
  Tally<Symbol> miscounted;
  for (const auto& [name, pod] : cluster.pods.by_name()) {
    if (const Symbol node = pod->OccupiedNode(); !node.empty()) AddToTally(miscounted, node, -1);
  }
  for (const auto& [name, entry] : cluster.load.entries()) {
    AddToTally(miscounted, name, entry.pods);
    if (entry.node && (entry.node->name != name || !IsDnsSubdomain(name)))
      return Broken("the node ", Quote(name), " has an invalid name");
    for (const auto& [uid, recent] : entry.load.recent) {
      const Pod* pod = cluster.pods.ByUid(uid);
      if (pod == nullptr || pod->OccupiedNode() != name || name.empty())
        return Broken("the recent pod ", Quote(uid), " is not on the node ", Quote(name));
    }
  }
  if (miscounted.empty()) return {};
  return Broken("the pods on the node ", Quote(miscounted.begin()->first), " are miscounted");
}

// A gang's timers and reports end with its group, but only if they are where it expects them.
Status CheckGangs(const LoadedState& state) {
  const auto broken = [](const GroupKey& key, std::string_view cause) {
    return Broken("the gang ", Quote(key.DisplayName()), " ", cause);
  };
  const auto has_members = [&](const GroupKey& key) {
    return state.cluster.groups.FindGroup(key) != nullptr;
  };
  for (const auto& [key, gang] : state.gangs) {
    if (!has_members(key)) return broken(key, "has no members");
    if (gang.deadline != kNever && !state.attempting.contains(key))
      return broken(key, "has a deadline but no attempt");
  }
  for (const GroupKey& key : state.attempting) {
    if (state.cluster.gangs.StateOf(key).deadline == kNever)
      return broken(key, "has an attempt but no deadline");
  }
  for (const auto& [key, at] : state.gang_wakes.all()) {
    if (!state.gangs.contains(key)) return broken(key, "is to be woken, but is not known");
  }
  for (const GroupKey& key : state.reported) {
    if (!has_members(key)) return broken(key, "has a report but no members");
  }
  for (const auto& [key, at] : state.reports_due.all()) {
    if (!has_members(key)) return broken(key, "has a report due but no members");
  }
  return {};
}

Status CheckCalls(const LoadedState& state) {
  const CallQueue& queue = state.cluster.calls;
  for (const auto& [uid, at] : state.call_timers.all()) {
    if (queue.FindCalls(uid) == nullptr) return Broken(Quote(uid), " has a timer but no calls");
  }
  EnumArray<CallType, std::int64_t> pending;
  for (const Symbol& uid : queue.BusyPods()) {
    const PodCalls& calls = *queue.FindCalls(uid);
    for (const CallType type : AllOf<CallType>()) pending[type] += calls.Pending(type);
  }
  for (const CallType type : AllOf<CallType>()) {
    if (pending[type] != queue.pending(type)) return Broken("the pending calls are miscounted");
  }
  return {};
}

}  // namespace

Status CheckConsistency(const LoadedState& state) {
  for (const auto check : {CheckSettings, CheckReservations, CheckLoad, CheckGangs, CheckCalls}) {
    if (Status status = check(state); !status) return status;
  }
  return {};
}

}  // namespace muster
