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
  const std::int64_t were_landing = landing_;
  Count(slot->calls, -1);
  step(slot->calls,
       Context{cache_.FindPod(slot->calls.ref().uid), now, jitter_, counters_, finished_});
  Count(slot->calls, +1);
  if (landing_ < were_landing) last_landing_ = now;
  Place(*slot, now);
}

void CallQueue::Count(const PodCalls& calls, std::int64_t sign) {
  for (const CallType type : AllOf<CallType>()) pending_[type] += sign * calls.Pending(type);
  if (calls.in_flight() == CallType::kBinding || !calls.unseen().bound_to.empty()) landing_ += sign;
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
  Slot* const binding = FirstBinding(/*keeps_hold=*/now < hold_.until);
  const Lane& patches = lanes_[CallType::kStatusPatch];
  if (binding == nullptr && patches.empty()) return std::nullopt;
  const bool binding_goes =
      binding != nullptr && (patches.empty() || bindings_in_a_row_ < kBindingsBeforePatch);
  bindings_in_a_row_ = binding_goes && !patches.empty() ? bindings_in_a_row_ + 1 : 0;

  Outgoing outgoing;
  Update(binding_goes ? binding : patches.front(), now,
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

CallQueue::Slot* CallQueue::FirstBinding(bool keeps_hold) const {
  if (keeps_hold && hold_.uid.empty()) return nullptr;
  for (Slot* slot : lanes_[CallType::kBinding]) {
    if (!keeps_hold || slot->calls.ref().uid != hold_.uid) return slot;
  }
  return nullptr;
}

Millis CallQueue::NextReady() const {
  const bool has_free_binding = FirstBinding(/*keeps_hold=*/hold_.until > 0) != nullptr;
  if (has_free_binding || !lanes_[CallType::kStatusPatch].empty()) return 0;
  return ready_bindings() > 0 ? hold_.until : kNever;
}

bool CallQueue::HasReadyBinding(const Symbol& uid) const {
  const Slot* slot = FindSlot(uid);
  return slot != nullptr && slot->lane == CallType::kBinding;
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
  State state{.bindings_in_a_row = bindings_in_a_row_,
              .counters = counters_,
              .hold = hold_,
              .last_landing = last_landing_};
  for (const Symbol& uid : Pods()) state.pods.push_back(FindSlot(uid)->calls.Save());
  lanes_.Each([&](CallType type, const Lane& lane) {
    for (const Slot* slot : lane) state.ready[type].push_back(slot->calls.ref().uid);
  });
  return state;
}

Status CallQueue::Restore(State state) {
  bindings_in_a_row_ = state.bindings_in_a_row;
  counters_ = std::move(state.counters);
  hold_ = std::move(state.hold);
  last_landing_ = state.last_landing;
  for (PodCalls::State& pod : state.pods) {
    if (!pod.ref.IsValid() || FindSlot(pod.ref.uid) != nullptr)
      return Inconsistent("the calls of ", Quote(pod.ref.name.ToString()), " are invalid");
    PodCalls& calls = SlotFor(pod.ref).calls;
    calls = PodCalls(std::move(pod));
    Count(calls, +1);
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
