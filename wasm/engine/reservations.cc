#include "engine/reservations.h"

#include <algorithm>
#include <utility>

namespace muster {
namespace {

// Between the scheduler's watch and ours. Waiting longer for an unseen pod would be costly: it may
// be gone, with its slot taken.
constexpr Millis kLongestWatchLag = 15 * kSecond;

Ending Refused(Refusal refusal) {
  return {Outcome::kFailed, std::string(NameOf(refusal)), std::string(TextOf(refusal))};
}

}  // namespace

void Reservations::Reserve(const Symbol& id, const PodArgument& pod, const Symbol& node) {
  const Symbol& uid = pod.ref.uid;
  const Ending superseded{.outcome = Outcome::kOverwritten, .by = id};
  if (Reservation* earlier = Find(by_uid_, uid);
      earlier != nullptr && earlier->step == Step::kBinding) {
    // The binding goes on. A caller that wants the same node takes over the wait for it.
    const bool same = earlier->node == node;
    const Symbol ended = same ? std::exchange(earlier->id, id) : id;
    results_.push_back(
        {{Caller::kHost, ended}, uid, same ? superseded : Refused(Refusal::kBindingElsewhere)});
    return;
  }
  End(uid, superseded);

  Reservation& reservation = by_uid_[uid] = {id, pod.ref, node, cluster_.now};
  nodes_and_uids_.emplace(node, uid);
  const bool needs_no_record = pod.whole && pod.whole->membership.key.empty();
  if (needs_no_record && cluster_.pods.ByUid(uid) == nullptr && cluster_.Leads())
    return Bind(reservation);
  const Millis timeout = cluster_.config.gang_timeout;
  pod_deadlines_.Set(
      uid, cluster_.now + (cluster_.Synced() ? std::min(timeout, kLongestWatchLag) : timeout));
  Advance(reservation);
}

void Reservations::Unreserve(const Symbol& uid, bool hung_up) {
  const Reservation* reservation = FindReservation(uid);
  if (reservation == nullptr) return;
  if (reservation->step == Step::kBinding &&
      (!reservation->group.empty() || !cluster_.calls.WithdrawReservedBinding(uid, cluster_.now))) {
    return;
  }
  if (hung_up && reservation->step == Step::kHeld) {
    cluster_.gangs.NoteHangUp(reservation->group, cluster_.now - reservation->since);
  }
  End(uid, {Outcome::kCancelled, "unreserved", "muster.sched: the reservation was given up"});
}

void Reservations::CancelAll(const Ending& ending) {
  const auto unreleased = [](const Reservation& reservation) {
    return reservation.step != Step::kBinding;
  };
  for (const Symbol& uid : SortedKeys(by_uid_, unreleased)) End(uid, ending);
}

void Reservations::OnPodChanged(const Cluster::PodChange& change) {
  Reservation* reservation = Find(by_uid_, change.uid);
  if (reservation == nullptr || reservation->step == Step::kBinding) return;
  if (change.deleted) return End(change.uid, Refused(Refusal::kPodDeleted));
  Advance(*reservation);
}

// The API server accepts a binding to a node that is deleted or cordoned.
void Reservations::OnNodeLost(const Symbol& node) {
  while (lost_nodes_.PopDue(cluster_.now)) continue;
  lost_nodes_.Set(node, cluster_.now + kLongestWatchLag);
  for (const Symbol& uid : ReservedOn(node)) {
    if (by_uid_[uid].step != Step::kBinding ||
        cluster_.calls.WithdrawReservedBinding(uid, cluster_.now)) {
      End(uid, Refused(Refusal::kNodeUnavailable));
    }
  }
}

void Reservations::Resume() {
  const auto waiting = [](const Reservation& reservation) {
    return reservation.step == Step::kAwaitingPod;
  };
  for (const Symbol& uid : SortedKeys(by_uid_, waiting)) Advance(by_uid_[uid]);
}

void Reservations::OnReleased(const Gangs::Release& release) {
  Reservation* reservation = Find(by_uid_, release.uid);
  if (reservation == nullptr) return;
  waits_.Observe(!release.refusal, cluster_.now - reservation->since);
  if (release.refusal) return End(release.uid, Refused(*release.refusal));
  Bind(*reservation);
}

// An error for a bound pod would make the scheduler mark a running pod as unscheduled.
void Reservations::OnBindingEnded(const Symbol& uid, Ending ending) {
  if (ending.outcome != Outcome::kSuccess && IsBound(uid)) ending = {};
  End(uid, std::move(ending));
}

void Reservations::RunDue() {
  while (const auto uid = pod_deadlines_.PopDue(cluster_.now))
    End(*uid, Refused(cluster_.Leads() ? Refusal::kPodUnknown : Refusal::kNotLeader));
}

void Reservations::Advance(Reservation& reservation) {
  const Symbol uid = reservation.pod.uid;
  if (IsBound(uid)) return End(uid, {});
  Pod* pod = cluster_.pods.ByUid(uid);
  if (pod == nullptr) return;
  if (const auto refusal = PodObstacle(reservation, *pod)) return End(uid, Refused(*refusal));
  // A scheduler that has just been elected can be faster than our watch of its Lease.
  if (reservation.step == Step::kHeld || !cluster_.Leads()) return;

  const GroupKey& key = pod->membership.key;
  if (key.empty()) {
    cluster_.Assume(*pod, reservation.node);
    return Bind(reservation);
  }
  if (!cluster_.Synced()) return;
  cluster_.NoteAnswer(*pod, Answer::kAdmitted);  // It has a node, so it fits.
  if (const auto refusal = cluster_.gangs.Admit(key)) return End(uid, Refused(*refusal));
  pod_deadlines_.Clear(uid);
  reservation.step = Step::kHeld;
  reservation.group = key;
  cluster_.Assume(*pod, reservation.node);
  cluster_.gangs.Hold(key, uid);
}

// Giving up on one member's binding would split its gang, so those are retried for longer.
void Reservations::Bind(Reservation& reservation) {
  pod_deadlines_.Clear(reservation.pod.uid);
  reservation.step = Step::kBinding;
  const Millis persist_until =
      reservation.group.empty() ? 0 : cluster_.now + cluster_.config.gang_timeout;
  cluster_.calls.AddBinding(reservation.pod, {Caller::kReservation, reservation.id},
                            reservation.node, persist_until, cluster_.now);
}

void Reservations::End(const Symbol& uid, Ending ending) {
  const auto entry = by_uid_.extract(uid);
  if (!entry) return;
  const Reservation& reservation = entry->second;
  nodes_and_uids_.erase({reservation.node, entry->first});
  pod_deadlines_.Clear(reservation.pod.uid);
  if (reservation.step == Step::kHeld) cluster_.gangs.Drop(reservation.group, reservation.pod.uid);
  // After a success the pod stays assumed until the watch shows it bound.
  Pod* pod = cluster_.pods.ByUid(reservation.pod.uid);
  if (pod != nullptr && ending.outcome != Outcome::kSuccess &&
      reservation.step != Step::kAwaitingPod)
    cluster_.Assume(*pod, {});
  results_.push_back({{Caller::kHost, reservation.id}, reservation.pod.uid, std::move(ending)});
}

std::vector<Symbol> Reservations::ReservedOn(const Symbol& node) {
  if (nodes_and_uids_.size() != by_uid_.size()) {  // After a restore.
    for (const auto& [uid, reservation] : by_uid_) nodes_and_uids_.emplace(reservation.node, uid);
  }
  std::vector<Symbol> uids;
  for (auto entry = nodes_and_uids_.lower_bound({node, {}});
       entry != nodes_and_uids_.end() && entry->first == node; ++entry) {
    uids.push_back(entry->second);
  }
  return uids;
}

bool Reservations::IsBound(const Symbol& uid) const {
  const Pod* pod = cluster_.pods.ByUid(uid);
  const PodCalls* calls = cluster_.calls.FindCalls(uid);
  return (pod != nullptr && pod->bound()) ||
         (calls != nullptr && !calls->unseen().bound_to.empty());
}

std::optional<Refusal> Reservations::PodObstacle(const Reservation& reservation,
                                                 const Pod& pod) const {
  if (pod.terminating || pod.finished()) return Refusal::kPodDeleted;
  if (pod.gated) return Refusal::kPodGated;
  if (reservation.step == Step::kHeld && reservation.group != pod.membership.key)
    return Refusal::kGroupChanged;
  if (!pod.membership.key.empty() && IsJustLost(reservation.node)) return Refusal::kNodeUnavailable;
  return std::nullopt;
}

// The scheduler may have chosen the node before it heard. Later, a cordoned one is its real choice,
// for a pod that tolerates the cordon.
bool Reservations::IsJustLost(const Symbol& name) const {
  const Millis until = lost_nodes_.At(name);
  const Node* node = cluster_.load.FindNode(name);
  return until != kNever && cluster_.now < until && (node == nullptr || node->cordoned);
}

}  // namespace muster
