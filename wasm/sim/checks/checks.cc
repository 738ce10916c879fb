#include "sim/checks/checks.h"

#include <algorithm>

namespace muster::sim {

void Checks::OnPod(Change change, const Pod& pod) {
  const Symbol& uid = pod.meta.uid;
  Record& record = pods_[uid];
  record.name = pod.meta.name;
  record.was_bound = pod.bound();
  if (pod.group.empty()) return;

  Gang& gang = *(record.gang = &gangs_[pod.group]);
  if (change == Change::kAdded && pod.minimum != 0)
    gang.minimum = gang.minimum == 0 ? pod.minimum : std::min(gang.minimum, pod.minimum);
  const bool succeeded = pod.phase == Phase::kSucceeded;
  const bool leaves =
      change == Change::kDeleted || (!succeeded && (pod.terminating() || pod.finished()));
  record.counts = !leaves && (pod.bound() || succeeded);
  if (record.counts) Place(gang, uid);
  if (leaves) departures_.emplace_back(pod.meta.version, uid);
}

void Checks::OnPodsSeen(std::uint64_t version) {
  for (; !departures_.empty() && departures_.front().first <= version; departures_.pop_front()) {
    const Symbol& uid = departures_.front().second;
    if (const Record& pod = pods_[uid]; !pod.counts) pod.gang->placed.erase(uid);
  }
}

void Checks::OnReserved(const Symbol& uid, const Symbol& node) {
  Record& pod = pods_[uid];
  pod.reserved_on = node;
  if (pod.gang == nullptr) return;
  pod.gang->held.insert(uid);
  Place(*pod.gang, uid);
}

void Checks::OnReservationEnded(const Symbol& uid, bool success) {
  Record& pod = pods_[uid];
  pod.reserved_on = {};
  if (success && !pod.was_bound) {
    Fail(Promise::kTrueSuccess,
         Concat("the reservation of ", pod.name.ToString(), " succeeded, but it is not bound"));
  }
  if (pod.gang == nullptr) return;
  pod.gang->held.erase(uid);
  if (!pod.was_bound && !pod.counts) pod.gang->placed.erase(uid);
}

void Checks::OnRequest(const PodRequest& request, Millis timeout) {
  if (request.verb == Verb::kRead) return;
  Record* pod = Find(pods_, request.uid);
  if (pod == nullptr || pod->name != request.pod) {
    return Fail(Promise::kOwnUid,
                Concat("a ", NameOf(request.verb), " for ", request.pod.ToString(), " has the UID ",
                       Quote(request.uid)));
  }
  if (pod->write.until > agenda_.now()) {
    Fail(Promise::kOneWrite, Concat("the requests ", pod->write.number, " and ", request.number,
                                    " for ", request.pod.ToString(), " are both in flight"));
  }
  pod->write = {request.number, agenda_.now() + timeout};
  if (request.verb == Verb::kBinding) CheckBinding(request, *pod);
}

void Checks::CheckBinding(const PodRequest& request, const Record& pod) {
  const std::string binding = Concat("a binding of ", request.pod.ToString());
  if (pod.reserved_on != request.node) {
    Fail(Promise::kOwnUid, Concat(binding, " to ", request.node, " has no reservation"));
  } else if (pod.gang != nullptr && pod.gang->held.contains(request.uid)) {
    Fail(Promise::kWholeGang, Concat(binding, " was sent with ", pod.gang->placed.size(), " of ",
                                     pod.gang->minimum, " placed"));
  }
}

void Checks::OnResponse(const PodRequest& request) {
  Record* pod = Find(pods_, request.uid);
  if (pod != nullptr && pod->write.number == request.number) pod->write = {};
}

void Checks::OnRestart() {
  for (auto& [uid, pod] : pods_) pod.write = {};
}

void Checks::Fail(Promise promise, std::string_view how) {
  if (failure_) return;
  failure_ = Concat("the check \"", NameOf(promise), "\" failed at ",
                    FormatElapsed(agenda_.elapsed()), ": ", how);
}

void Checks::Place(Gang& gang, const Symbol& uid) {
  gang.placed.insert(uid);
  if (std::ssize(gang.placed) >= gang.minimum) gang.held.clear();
}

}  // namespace muster::sim
