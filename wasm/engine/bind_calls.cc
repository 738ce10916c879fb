#include "engine/bind_calls.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/check.h"
#include "base/text.h"
#include "cache/fit.h"

namespace muster {
namespace {

// Between the scheduler's watch and ours. Waiting longer for an unseen pod would be costly: it may
// be gone, with its slot taken.
constexpr Millis kLongestWatchLag = 15 * kSecond;

// Likewise, for the deletion of a pod whose room the scheduler has given away already.
constexpr Millis kLongestWaitForRoom = 2 * kSecond;

Ending Refused(Refusal refusal) {
  return {Outcome::kFailed, std::string(NameOf(refusal)), std::string(TextOf(refusal))};
}

}  // namespace

void BindCalls::Reserve(const Symbol& id, const PodArgument& pod, const Symbol& node) {
  const Symbol& uid = pod.ref.uid;
  const Ending superseded{.outcome = Outcome::kOverwritten, .by = id};
  if (BindCall* earlier = Find(by_uid_, uid);
      earlier != nullptr && earlier->step == Step::kBinding) {
    // The binding goes on. A caller that wants the same node takes over the wait for it. So does
    // any, from the module: the scheduler would write a refusal to a pod that is about to run.
    const bool takes_over = earlier->node == node || earlier->id.empty();
    return takes_over ? TellHost(std::exchange(earlier->id, id), uid, superseded)
                      : TellHost(id, uid, Refused(Refusal::kBindingElsewhere));
  }
  End(uid, superseded);

  BindCall& call = Add({id, pod.ref, node, parts_.now});
  // A pod that the watch has yet to show could pass its queue's limit.
  const bool needs_no_record =
      pod.whole && pod.whole->membership.key.empty() && parts_.config.gangs.queue.queues.empty();
  if (needs_no_record && parts_.cache.FindPod(uid) == nullptr && parts_.Leads()) return Bind(call);
  const Millis timeout = parts_.config.gangs.timeout;
  GiveUpAt(call, parts_.now + (parts_.Synced() ? std::min(timeout, kLongestWatchLag) : timeout));
  Advance(call);
}

void BindCalls::Begin(const PodRef& pod, const Symbol& node) {
  if (FindCall(pod.uid) == nullptr) Reserve({}, {pod}, node);
}

void BindCalls::Unreserve(const Symbol& uid, bool hung_up) {
  const BindCall* call = FindCall(uid);
  if (call == nullptr) return;
  if (call->step == Step::kBinding &&
      (!call->group.empty() || !parts_.calls.WithdrawBinding(uid, parts_.now))) {
    return;
  }
  if (hung_up && call->step == Step::kHeld) {
    parts_.gangs.NoteHangUp(call->group, parts_.now - call->since);
  }
  End(uid, {Outcome::kCancelled, "unreserved", "muster.sched: the reservation was given up"});
}

void BindCalls::CancelAll(const Ending& ending) {
  const auto unreleased = [](const BindCall& call) { return call.step != Step::kBinding; };
  for (const Symbol& uid : SortedKeys(by_uid_, unreleased)) End(uid, ending);
}

void BindCalls::OnPodChanged(const Components::PodChange& change) {
  BindCall* call = Find(by_uid_, change.uid);
  if (call == nullptr || call->step == Step::kBinding) return;
  if (change.deleted) return End(change.uid, Refused(Refusal::kPodDeleted));
  Advance(*call);
}

// The API server accepts a binding to a node that is deleted or cordoned.
void BindCalls::OnNodeLost(const Symbol& node) {
  while (lost_nodes_.PopDue(parts_.now)) continue;
  lost_nodes_.Set(node, parts_.now + kLongestWatchLag);
  for (const Symbol& uid : PodsFor(node)) {
    Checked(Find(by_uid_, uid)).node_is_lost = true;
    Withdraw(uid, Refusal::kNodeUnavailable);
  }
}

// Nor does it look at the node's room, and other schedulers do not see what we hold. The last to
// lose its node is a member whose gang is being bound.
void BindCalls::OnNodeChanged(const Symbol& node) {
  std::vector<std::tuple<bool, Millis, Symbol>> placed;
  for (const Symbol& uid : PodsFor(node)) {
    const BindCall& call = Checked(FindCall(uid));
    if (call.step != Step::kAwaitingPod)
      placed.emplace_back(call.step == Step::kBinding && !call.group.empty(), -call.since, uid);
  }
  const auto overbooks = [&](const Symbol& uid) {
    const Pod* pod = parts_.cache.FindPod(uid);
    return pod != nullptr && pod->assumed_node == node &&
           IsKnownToOverbook(pod->shape, parts_.cache.FindNodeInfo(node));
  };
  std::ranges::sort(placed);
  for (const auto& [splits_gang, age, uid] : placed) {
    if (overbooks(uid)) Withdraw(uid, Refusal::kRoomTaken);
  }
  for (const Symbol& uid : PodsFor(node)) {
    if (BindCall* call = Find(by_uid_, uid); call->step == Step::kAwaitingPod) Advance(*call);
  }
}

// A binding that was under way when its room went could not be taken back, but its next try can.
void BindCalls::OnAnswered(const Symbol& uid) {
  const BindCall* call = FindCall(uid);
  if (call == nullptr || call->step != Step::kBinding) return;
  if (call->node_is_lost) Withdraw(uid, Refusal::kNodeUnavailable);
  else if (!IsBound(uid)) parts_.changed_nodes.push_back(call->node);
}

void BindCalls::Withdraw(const Symbol& uid, Refusal refusal) {
  const bool is_binding = Checked(FindCall(uid)).step == Step::kBinding;
  if (!is_binding || parts_.calls.WithdrawBinding(uid, parts_.now)) End(uid, Refused(refusal));
}

void BindCalls::Resume() {
  for (const Symbol& uid : SortedKeys(deadlines_.all())) Advance(Checked(Find(by_uid_, uid)));
}

void BindCalls::OnReleased(const Gangs::Release& release) {
  BindCall* call = Find(by_uid_, release.uid);
  if (call == nullptr) return;
  waits_.Observe(!release.refusal, parts_.now - call->since);
  if (release.refusal) return End(release.uid, Refused(*release.refusal));
  Bind(*call);
}

// An error for a bound pod would make the scheduler mark a running pod as unscheduled.
void BindCalls::OnBindingEnded(const Symbol& uid, Ending ending) {
  if (ending.outcome != Outcome::kSuccess && IsBound(uid)) ending = {};
  End(uid, std::move(ending));
}

void BindCalls::RunDue() {
  while (const auto uid = deadlines_.PopDue(parts_.now)) {
    const bool lacks_room = parts_.cache.FindPod(*uid) != nullptr && parts_.Synced();
    End(*uid, Refused(!parts_.Leads() ? Refusal::kNotLeader
                      : lacks_room    ? Refusal::kRoomTaken
                                      : Refusal::kPodUnknown));
  }
}

void BindCalls::Advance(BindCall& call) {
  const Symbol uid = call.pod.uid;
  if (IsBound(uid)) return End(uid, {});
  const Pod* pod = parts_.cache.FindPod(uid);
  if (pod == nullptr) return;
  if (const auto refusal = WhyNotBindable(call, *pod)) return End(uid, Refused(*refusal));
  if (call.step == Step::kHeld || !IsReady(call, *pod)) return;

  const GroupKey& key = pod->membership.key;
  if (!key.empty()) parts_.cache.NoteAnswer(uid, Answer::kAdmitted);  // It has a node, so it fits.
  if (const auto refusal = parts_.gangs.Accept(*pod, call.node, parts_.now))
    return End(uid, Refused(*refusal));
  parts_.cache.Assume(uid, call.node);
  if (key.empty()) return Bind(call);
  GiveUpAt(call, kNever);
  call.step = Step::kHeld;
  call.group = key;
  parts_.gangs.Hold(key, uid, parts_.now);
}

// A scheduler that has just been elected can be faster than our watch of its Lease. One that has
// just been restarted does not know of the bindings that we have yet to send.
bool BindCalls::IsReady(BindCall& call, const Pod& pod) {
  if (!parts_.Leads() || (!parts_.Synced() && !pod.membership.key.empty())) return false;
  // It may also have yet to see that we freed the pod's devices, and then allocates none.
  if (parts_.reclaimer.MayHaveFreedDevicesOf(pod.ref.uid) &&
      !parts_.cursors[ApiResource::kDeviceClaims].failing) {
    return false;
  }
  const NodeInfo* node = parts_.cache.FindNodeInfo(call.node);
  const bool is_counted = pod.TakenNode() == call.node;
  if (is_counted ? IsKnownToOverbook(pod.shape, node) : IsKnownNotToFit(pod.shape, node)) {
    GiveUpAt(call, std::min(call.gives_up_at, parts_.now + kLongestWaitForRoom));
    return false;
  }
  return !parts_.gangs.IsUndecided(pod);
}

// Giving up on one member's binding would split its gang, so those are retried for longer.
void BindCalls::Bind(BindCall& call) {
  GiveUpAt(call, kNever);
  call.step = Step::kBinding;
  const Millis persist_until = call.group.empty() ? 0 : parts_.now + parts_.config.gangs.timeout;
  parts_.calls.AddBinding(call.pod, {Caller::kBindCall, call.id}, call.node, persist_until,
                          parts_.now);
}

void BindCalls::End(const Symbol& uid, Ending ending) {
  const auto entry = by_uid_.extract(uid);
  if (!entry) return;
  const BindCall& call = entry->second;
  nodes_and_uids_.erase({call.node, entry->first});
  deadlines_.Clear(call.pod.uid);
  if (call.step == Step::kHeld) parts_.gangs.Drop(call.group, call.pod.uid);
  // After a success the pod stays assumed until the watch shows it bound.
  if (ending.outcome != Outcome::kSuccess && call.step != Step::kAwaitingPod)
    parts_.cache.Assume(call.pod.uid, {});
  TellHost(call.id, call.pod.uid, std::move(ending));
}

void BindCalls::TellHost(const Symbol& id, const Symbol& uid, Ending ending) {
  if (!id.empty()) results_.push_back({{Caller::kHost, id}, uid, std::move(ending)});
}

std::int64_t BindCalls::OfHost() const {
  return std::ranges::count_if(by_uid_, [](const auto& entry) { return !entry.second.id.empty(); });
}

BindCalls::State BindCalls::Save() const {
  State state{.lost_nodes = lost_nodes_.all(), .waits = waits_};
  for (const Symbol& uid : SortedKeys(by_uid_)) state.calls.push_back(*FindCall(uid));
  return state;
}

Status BindCalls::Restore(const State& state) {
  lost_nodes_ = Deadlines(state.lost_nodes);
  waits_ = state.waits;
  for (const BindCall& call : state.calls) {
    const bool has_deadline = call.gives_up_at != kNever;
    if (!call.pod.IsValid() || by_uid_.contains(call.pod.uid) ||
        has_deadline != (call.step == Step::kAwaitingPod))
      return Inconsistent("the bind call ", Quote(call.id), " is not for a valid pod of its own");
    Add(call);
  }
  return {};
}

BindCall& BindCalls::Add(BindCall call) {
  const Symbol uid = call.pod.uid;
  nodes_and_uids_.emplace(call.node, uid);
  deadlines_.Set(uid, call.gives_up_at);
  return by_uid_[uid] = std::move(call);
}

void BindCalls::GiveUpAt(BindCall& call, Millis at) {
  call.gives_up_at = at;
  deadlines_.Set(call.pod.uid, at);
}

std::vector<Symbol> BindCalls::PodsFor(const Symbol& node) const {
  std::vector<Symbol> uids;
  for (auto entry = nodes_and_uids_.lower_bound({node, {}});
       entry != nodes_and_uids_.end() && entry->first == node; ++entry) {
    uids.push_back(entry->second);
  }
  return uids;
}

bool BindCalls::IsBound(const Symbol& uid) const {
  const Pod* pod = parts_.cache.FindPod(uid);
  const PodCalls* calls = parts_.calls.FindCalls(uid);
  return (pod != nullptr && pod->bound()) ||
         (calls != nullptr && !calls->unseen().bound_to.empty());
}

std::optional<Refusal> BindCalls::WhyNotBindable(const BindCall& call, const Pod& pod) const {
  if (pod.terminating || pod.finished()) return Refusal::kPodDeleted;
  if (pod.gated) return Refusal::kPodGated;
  if (call.step == Step::kHeld && call.group != pod.membership.key) return Refusal::kGroupChanged;
  if (!pod.membership.key.empty() && IsJustLost(call.node)) return Refusal::kNodeUnavailable;
  return std::nullopt;
}

// The scheduler may have chosen the node before it heard. Later, a cordoned one is its real choice,
// for a pod that tolerates the cordon.
bool BindCalls::IsJustLost(const Symbol& name) const {
  const Millis until = lost_nodes_.At(name);
  const Node* node = parts_.cache.FindNode(name);
  return until != kNever && parts_.now < until && (node == nullptr || node->cordoned);
}

}  // namespace muster
