#include "calls/call_queue.h"

#include <algorithm>
#include <iterator>

#include "base/check.h"

namespace muster {
namespace {

// While both kinds wait, every tenth request is a patch.
constexpr std::int32_t kBindingsBeforePatch = 9;

using Context = PodCalls::Context;

}  // namespace

void CallQueue::Update(Slot* slot, Millis now, auto&& step) {
  if (slot == nullptr) return;
  const auto count_pending = [&](std::int64_t sign) {
    for (const CallType type : AllOf<CallType>())
      pending_[type] += sign * slot->calls.Pending(type);
  };
  count_pending(-1);
  step(slot->calls,
       Context{cache_.FindPod(slot->calls.ref().uid), now, jitter_, counters_, finished_});
  count_pending(+1);
  Place(*slot, now);
}

void CallQueue::AddPatch(const PodRef& pod, Ticket ticket, StatusPatch patch, Millis now) {
  Update(&SlotFor(pod), now, [&](PodCalls& calls, const Context& context) {
    calls.AddPatch(std::move(ticket), std::move(patch), context);
  });
}

void CallQueue::AddBinding(const PodRef& pod, Ticket ticket, Symbol node, Millis persist_until,
                           Millis now) {
  Update(&SlotFor(pod), now, [&](PodCalls& calls, const Context& context) {
    calls.AddBinding(std::move(ticket), std::move(node), persist_until, context);
  });
}

bool CallQueue::WithdrawBinding(const Symbol& uid, Millis now) {
  bool withdrawn = false;
  Update(FindSlot(uid), now, [&](PodCalls& calls, const Context& context) {
    withdrawn = calls.WithdrawBinding(context);
  });
  return withdrawn;
}

void CallQueue::OnPodChanged(const Symbol& uid, Millis now) {
  Update(FindSlot(uid), now, [](PodCalls& calls, const Context& context) { calls.Sync(context); });
}

void CallQueue::OnPodDeleted(const Symbol& uid, Millis now) {
  Update(FindSlot(uid), now, [](PodCalls& calls, const Context& context) {
    calls.Cancel({Outcome::kCancelled, "pod_deleted", "the pod was deleted"}, context);
  });
}

void CallQueue::RunDue(Millis now) {
  while (const auto uid = timers_.PopDue(now)) {
    Checked(FindSlot(*uid)).timer = kNever;
    OnPodChanged(*uid, now);
  }
}

std::optional<CallQueue::Outgoing> CallQueue::TakeNext(Millis now) {
  if (!HasReadyRequest()) return std::nullopt;
  const Lane& bindings = lanes_[CallType::kBinding];
  const Lane& patches = lanes_[CallType::kStatusPatch];
  const bool binding_goes =
      !bindings.empty() && (patches.empty() || bindings_in_a_row_ < kBindingsBeforePatch);
  bindings_in_a_row_ = binding_goes && !patches.empty() ? bindings_in_a_row_ + 1 : 0;

  Outgoing outgoing;
  Update((binding_goes ? bindings : patches).front(), now,
         [&](PodCalls& calls, const Context& context) {
           outgoing = {calls.ref().uid, calls.Send(context)};
         });
  return outgoing;
}

void CallQueue::OnResponse(const Symbol& uid, const Response& response, Millis now) {
  Update(FindSlot(uid), now,
         [&](PodCalls& calls, const Context& context) { calls.OnResponse(response, context); });
}

void CallQueue::CancelAll(const Ending& ending, Millis now) {
  for (const Symbol& uid : Pods()) {
    Update(FindSlot(uid), now,
           [&](PodCalls& calls, const Context& context) { calls.Cancel(ending, context); });
  }
}

void CallQueue::TakeFinished(std::vector<Finished>& results) {
  std::ranges::move(finished_, std::back_inserter(results));
  finished_.clear();
}

bool CallQueue::HasReadyRequest() const {
  return std::ranges::any_of(lanes_.values, [](const Lane& lane) { return !lane.empty(); });
}

const PodCalls* CallQueue::FindCalls(const Symbol& uid) const {
  const Slot* slot = FindSlot(uid);
  return slot != nullptr ? &slot->calls : nullptr;
}

PodStatus CallQueue::ExpectedStatus(const Pod& pod, Millis now) const {
  const PodCalls* calls = FindCalls(pod.ref.uid);
  return calls != nullptr ? calls->ExpectedStatus(pod, now) : pod.status;
}

std::vector<Symbol> CallQueue::BusyPods() const {
  return SortedKeys(slots_, [](const auto& slot) { return !slot->calls.idle(); });
}

CallQueue::State CallQueue::Save() const {
  State state{.bindings_in_a_row = bindings_in_a_row_, .counters = counters_};
  for (const Symbol& uid : Pods()) state.pods.push_back(FindSlot(uid)->calls.Save());
  lanes_.Each([&](CallType type, const Lane& lane) {
    for (const Slot* slot : lane) state.ready[type].push_back(slot->calls.ref().uid);
  });
  return state;
}

Status CallQueue::Restore(State state) {
  bindings_in_a_row_ = state.bindings_in_a_row;
  counters_ = std::move(state.counters);
  for (PodCalls::State& pod : state.pods) {
    if (!pod.ref.IsValid() || FindSlot(pod.ref.uid) != nullptr)
      return Inconsistent("the calls of ", Quote(pod.ref.name.ToString()), " are invalid");
    PodCalls& calls = SlotFor(pod.ref).calls;
    calls = PodCalls(std::move(pod));
    for (const CallType type : AllOf<CallType>()) pending_[type] += calls.Pending(type);
  }
  for (const CallType type : AllOf<CallType>()) {
    for (const Symbol& uid : state.ready[type]) {
      Slot* slot = FindSlot(uid);
      if (slot == nullptr || !slot->calls.NextRequest())
        return Inconsistent(Quote(uid), " has nothing to send");
      MoveToLane(*slot, type);
    }
  }
  for (const Symbol& uid : Pods()) SetTimerOrFree(*FindSlot(uid));
  return {};
}

CallQueue::Slot& CallQueue::SlotFor(const PodRef& pod) {
  std::unique_ptr<Slot>& slot = slots_[pod.uid];
  if (!slot) slot = std::make_unique<Slot>(PodCalls({pod}));
  return *slot;
}

CallQueue::Slot* CallQueue::FindSlot(const Symbol& uid) const {
  const auto* slot = Find(slots_, uid);
  return slot != nullptr ? slot->get() : nullptr;
}

void CallQueue::Place(Slot& slot, Millis now) {
  const auto next = slot.calls.NextRequest();
  const bool ready = next && next->at <= now;
  MoveToLane(slot, ready ? std::optional(next->lane) : std::nullopt);
  SetTimerOrFree(slot);
}

void CallQueue::SetTimerOrFree(Slot& slot) {
  const auto next = slot.calls.NextRequest();
  const Symbol uid = slot.calls.ref().uid;
  const bool unused = slot.calls.idle() && slot.calls.unseen().empty();
  const Millis timer =
      unused ? kNever
             : std::min(next && !slot.lane ? next->at : kNever, slot.calls.unseen().expires);
  if (std::exchange(slot.timer, timer) != timer) timers_.Set(uid, timer);
  if (unused) slots_.erase(uid);
}

void CallQueue::MoveToLane(Slot& slot, std::optional<CallType> lane) {
  if (lane == slot.lane) return;
  if (slot.lane) lanes_[*slot.lane].erase(slot.place);
  if (lane) slot.place = lanes_[*lane].insert(lanes_[*lane].end(), &slot);
  slot.lane = lane;
}

}  // namespace muster
