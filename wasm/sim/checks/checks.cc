#include "sim/checks/checks.h"

#include <algorithm>
#include <utility>

#include "base/check.h"

namespace muster::sim {

void Checks::OnPod(Change change, const Pod& pod) {
  const Symbol& uid = pod.meta.uid;
  Record& record = pods_[uid];
  record.name = pod.meta.name;
  record.was_bound = pod.bound();
  if (change == Change::kAdded) record.layout_at_release = shown_.layout_changes();
  if (pod.group.empty()) return;

  Gang& gang = *(record.gang = &gangs_[pod.group]);
  if (const std::int32_t minimum = std::max(pod.minimum - pod.origin.unseen_successes, 1);
      pod.minimum != 0)
    gang.minimum = gang.minimum == 0 ? minimum : std::min(gang.minimum, minimum);
  const bool succeeded = pod.phase == Phase::kSucceeded;
  const bool is_remembered = succeeded && pod.meta.controller.kind == "Job";
  const bool leaves = (change == Change::kDeleted && !is_remembered) ||
                      (!succeeded && (pod.terminating() || pod.finished()));
  record.counts = !leaves && (pod.bound() || succeeded);
  if (record.counts) Place(gang, uid);
  if (leaves) departures_.emplace_back(pod.meta.version, uid);
}

void Checks::OnSeen(ApiResource resource, std::uint64_t version) {
  shown_.CatchUp(resource, version);
  if (resource != ApiResource::kPods) return;
  for (; !departures_.empty() && departures_.front().first <= version; departures_.pop_front()) {
    const Symbol& uid = departures_.front().second;
    if (const Record& pod = pods_[uid]; !pod.counts) pod.gang->placed.erase(uid);
  }
}

void Checks::OnReserved(const Symbol& uid, const Symbol& node) {
  Record& pod = pods_[uid];
  pod.reserved_on = node;
  pod.is_taken_on_trust = false;
  pod.node_was_shown = shown_.IsSure() && shown_.FindNode(node) != nullptr;
  if (pod.gang == nullptr) return;
  pod.gang->held.insert(uid);
  Place(*pod.gang, uid);
}

void Checks::OnReservationEnded(const Symbol& uid, bool success) {
  Record& pod = pods_[uid];
  pod.reserved_on = {};
  if (!success) shown_.Withdraw(uid);
  if (success && !pod.was_bound) {
    Fail(Promise::kTrueSuccess,
         Concat("the reservation of ", pod.name.ToString(), " succeeded, but it is not bound"));
  }
  if (pod.gang == nullptr) return;
  pod.gang->held.erase(uid);
  if (!pod.was_bound && !pod.counts) pod.gang->placed.erase(uid);
}

void Checks::OnRequest(const PodRequest& request, Millis timeout) {
  if (request.verb == Verb::kRead || request.verb == Verb::kEvent) return;
  Record* pod = Find(pods_, request.uid);
  if (pod == nullptr || pod->name != request.pod) {
    return Fail(Promise::kOwnUid,
                Concat("a ", NameOf(request.verb), " for ", request.pod.ToString(), " has the UID ",
                       Quote(request.uid)));
  }
  // A deletion ends the pod whatever it passes.
  if (request.verb == Verb::kDryRun || request.verb == Verb::kDeletion) return;
  if (pod->write.until > agenda_.now()) {
    Fail(Promise::kOneWrite, Concat("the requests ", pod->write.number, " and ", request.number,
                                    " for ", request.pod.ToString(), " are both in flight"));
  }
  pod->write = {request.number, agenda_.now() + timeout};
  if (request.verb == Verb::kBinding) CheckBinding(request, *pod);
}

void Checks::CheckReservation(const PodRequest& request, const Record& pod) {
  const std::string binding = Concat("a binding of ", request.pod.ToString());
  if (pod.reserved_on != request.node) {
    Fail(Promise::kOwnUid, Concat(binding, " to ", request.node, " has no reservation"));
  } else if (pod.gang != nullptr && pod.gang->held.contains(request.uid)) {
    Fail(Promise::kWholeGang, Concat(binding, " was sent with ", pod.gang->placed.size(), " of ",
                                     pod.gang->minimum, " placed"));
  }
}

void Checks::ForgetFailedBindings() {
  std::erase_if(being_bound_, [&](const Symbol& uid) {
    const Record& pod = pods_[uid];
    if (pod.write.until > agenda_.now()) return false;
    if (!pod.was_bound) shown_.Withdraw(uid);
    return true;
  });
}

void Checks::CheckBinding(const PodRequest& request, const Record& pod) {
  if (allows_direct_) {
    ForgetFailedBindings();
    being_bound_.insert(request.uid);
  } else {
    CheckReservation(request, pod);
  }
  const Pod* stored = Find(server_.pods(), request.pod);
  if (stored == nullptr || stored->meta.uid != request.uid || !stored->waiting()) return;
  shown_.Withdraw(request.uid);
  if (shown_.IsSure()) {
    CheckRoom(*stored, request.node, pod);
    CheckTopology(*stored, request.node, pod);
  }
  shown_.Expect(*stored, request.node);
}

// Of a node that has changed since the module saw it, the scheduler may know better.
void Checks::CheckRoom(const Pod& pod, const Symbol& name, const Record& record) {
  const Node* node = shown_.FindNode(name);
  const Node* stored = Find(server_.nodes(), name);
  Rejections why;
  if (node == nullptr && stored == nullptr && record.node_was_shown) ++why.Of("it is deleted");
  if (node != nullptr && stored != nullptr && node->version == stored->version)
    Fits(pod.shape, *node, shown_.UsedOn(name), &why);
  if (why.counts().empty()) return;
  Fail(Promise::kRoom, Concat(pod.meta.name.ToString(), " is bound to ", name,
                              ", although: ", why.counts().begin()->first));
}

// Once a gang is let go to be bound, a change of labels comes too late. After one, its members may
// be in several domains.
void Checks::CheckTopology(const Pod& pod, const Symbol& name, const Record& record) {
  const Symbol& level = pod.required_topology;
  if (level.empty() || pod.group.empty() || record.is_taken_on_trust) return;
  if (record.layout_at_release != shown_.layout_changes()) return;
  const auto domain_of = [&](const Symbol& each) {
    const Node* node = shown_.FindNode(each);
    return node != nullptr ? node->labels.Find(level) : nullptr;
  };
  const std::string binding = Concat(pod.meta.name.ToString(), " is bound to ", name);
  const Symbol* own = domain_of(name);
  if (own == nullptr) {
    if (shown_.FindNode(name) != nullptr)
      Fail(Promise::kTopology, Concat(binding, ", which has no label ", level));
    return;
  }
  const Symbol* elsewhere = nullptr;
  for (const auto& [node, members] : shown_.NodesOf(pod.group)) {
    const Symbol* domain = domain_of(node);
    if (domain != nullptr && *domain == *own) return;
    if (domain != nullptr) elsewhere = domain;
  }
  if (elsewhere != nullptr)
    Fail(Promise::kTopology, Concat(binding, " in ", *own, ", but its gang is in ", *elsewhere));
}

void Checks::OnResponse(const PodRequest& request) {
  Record* pod = Find(pods_, request.uid);
  if (pod != nullptr && pod->write.number == request.number) pod->write = {};
}

void Checks::OnRestart(bool plans) {
  shown_.Doubt(ApiResource::kPods);
  shown_.Doubt(ApiResource::kNodes);
  for (auto& [uid, pod] : pods_) {
    pod.write = {};
    pod.node_was_shown = false;
    pod.is_taken_on_trust = !plans;
    shown_.Withdraw(uid);
  }
}

Symbol Checks::ReservedNodeOf(const Symbol& uid) const {
  const Record* pod = Find(pods_, uid);
  return pod != nullptr ? pod->reserved_on : Symbol();
}

void Checks::Fail(Promise promise, std::string_view how) {
  if (failure_) return;
  failure_ = Concat("the check \"", NameOf(promise), "\" failed at ",
                    FormatElapsed(agenda_.elapsed()), ": ", how);
}

void Checks::Place(Gang& gang, const Symbol& uid) {
  gang.placed.insert(uid);
  if (std::ssize(gang.placed) < gang.minimum) return;
  for (const Symbol& held : std::exchange(gang.held, {})) {
    if (!allows_direct_) Checked(Find(pods_, held)).layout_at_release = shown_.layout_changes();
  }
}

}  // namespace muster::sim
