#pragma once

#include <cstdint>
#include <list>
#include <memory>
#include <optional>
#include <vector>

#include "base/containers.h"
#include "base/deadlines.h"
#include "cache/cache.h"
#include "calls/pod_calls.h"

namespace muster {

// Orders the calls of all pods. Bindings and patches wait in two first-come queues, in which a
// merged call keeps its place. Adding, merging and removing take constant time.
class CallQueue {
 public:
  struct Outgoing {
    Symbol uid;
    Request request;
  };

  // Bindings that are kept back for a moment, though they keep their places.
  struct Hold {
    Symbol uid;  // Empty for those of all pods.
    Millis until = 0;
  };

  struct State {
    std::vector<PodCalls::State> pods;
    EnumArray<CallType, std::vector<Symbol>> ready;  // The UIDs in each queue, in order.
    std::int32_t bindings_in_a_row = 0;
    CallCounters counters;
    Hold hold;
    Millis last_landing = 0;
  };

  CallQueue(const Cache& cache, Jitter& jitter) : cache_(cache), jitter_(jitter) {}

  void AddPatch(const PodRef& pod, Ticket ticket, StatusPatch patch, Millis now);
  void AddBinding(const PodRef& pod, Ticket ticket, Symbol node, Millis persist_until, Millis now);
  // Takes back a bind call's binding, and returns false if it is too late for that.
  bool WithdrawBinding(const Symbol& uid, Millis now);
  // It replaces the one before.
  void HoldBindings(Hold hold) { hold_ = std::move(hold); }
  [[nodiscard]] const Hold& hold() const { return hold_; }

  // Call both after the cache has changed.
  void OnPodChanged(const Symbol& uid, Millis now);
  void OnPodDeleted(const Symbol& uid, Millis now);

  // Lines up the retries whose time has come.
  void RunDue(Millis now);
  // The next request, which is then in flight until OnResponse.
  std::optional<Outgoing> TakeNext(Millis now);
  void OnResponse(const Symbol& uid, const Response& response, Millis now);
  void CancelAll(const Ending& ending, Millis now);

  // Moves the results so far to the end of `results`.
  void TakeFinished(std::vector<Finished>& results);

  // When TakeNext will have a request, if nothing changes: 0 for now, or else the end of a hold.
  [[nodiscard]] Millis NextReady() const;
  [[nodiscard]] Millis NextDue() const { return timers_.Next(); }
  [[nodiscard]] const PodCalls* FindCalls(const Symbol& uid) const;
  [[nodiscard]] PodStatus ExpectedStatus(const Pod& pod, Millis now) const;
  // The UIDs of the pods that have calls or unseen writes, and of those with calls, in order.
  [[nodiscard]] std::vector<Symbol> Pods() const { return SortedKeys(slots_); }
  [[nodiscard]] std::vector<Symbol> BusyPods() const;

  [[nodiscard]] std::int64_t pending(CallType type) const { return pending_[type]; }
  [[nodiscard]] std::int64_t pending() const {
    return pending(CallType::kBinding) + pending(CallType::kStatusPatch);
  }
  // The bindings that wait only for their turn, and those that are sent but not yet in the watch.
  [[nodiscard]] std::int64_t ready_bindings() const {
    return std::ssize(lanes_[CallType::kBinding]);
  }
  [[nodiscard]] std::int64_t landing_bindings() const { return landing_; }
  [[nodiscard]] Millis last_landing() const { return last_landing_; }
  [[nodiscard]] bool HasReadyBinding(const Symbol& uid) const;
  [[nodiscard]] const CallCounters& counters() const { return counters_; }

  [[nodiscard]] State Save() const;
  Status Restore(State state);

 private:
  struct Slot;
  using Lane = std::list<Slot*>;

  struct Slot {
    PodCalls calls;
    std::optional<CallType> lane;
    Lane::iterator place;
    Millis timer = kNever;
  };

  Slot& SlotFor(const PodRef& pod);
  Slot* FindSlot(const Symbol& uid) const;
  // Runs `step(calls, context)`, then puts the slot where it now belongs, or frees it.
  void Update(Slot* slot, Millis now, auto&& step);
  void Count(const PodCalls& calls, std::int64_t sign);
  [[nodiscard]] Slot* FirstBinding(bool keeps_hold) const;
  void Place(Slot& slot, Millis now);
  void SetTimerOrFree(Slot& slot);
  // To its end, unless the slot is in that lane already.
  void MoveToLane(Slot& slot, std::optional<CallType> lane);

  const Cache& cache_;
  Jitter& jitter_;
  HashMap<Symbol, std::unique_ptr<Slot>> slots_;
  EnumArray<CallType, Lane> lanes_;
  Deadlines<Symbol> timers_;
  std::int32_t bindings_in_a_row_ = 0;
  EnumArray<CallType, std::int64_t> pending_;
  std::int64_t landing_ = 0;
  Millis last_landing_ = 0;
  Hold hold_;
  CallCounters counters_;
  std::vector<Finished> finished_;
};

}  // namespace muster
