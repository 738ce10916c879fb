#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/histogram.h"
#include "calls/call.h"
#include "calls/http.h"
#include "calls/retry_policy.h"
#include "calls/status_patch.h"
#include "calls/unseen_writes.h"

namespace muster {

struct CallCounters {
  EnumArray<CallType, std::int64_t> accepted;
  EnumArray<Outcome, std::int64_t> ended;
  EnumArray<CallType, DurationsByResult> executions;
  std::int64_t retries = 0;
};

// The calls for one pod: merging, their order, and what each answer means. At most one request is
// in flight. A call that has been sent keeps its own content and gets its own result, and a newer
// one of its type waits behind it. A binding goes before a patch.
class PodCalls {
 public:
  // What every step needs from outside.
  struct Context {
    const Pod* pod;  // Null if the watch has not shown it.
    Millis now;
    Jitter& jitter;
    CallCounters& counters;
    std::vector<Finished>& finished;
  };

  struct Call {
    Ticket ticket;
    Millis not_before = 0;
    Millis first_sent = 0;
    Retries retries;
    bool maybe_stored = false;
  };

  struct Patch : Call {
    static constexpr CallType kType = CallType::kStatusPatch;
    StatusPatch wanted;
    StatusPatch sent;
    bool before_binding = false;  // A binding came after it.
  };

  struct Binding : Call {
    static constexpr CallType kType = CallType::kBinding;
    Symbol node;
    Millis persist_until = 0;  // Until then it is retried past its allowance.
    // While the pod has to be read to learn the outcome: the failure that stands if it is unbound.
    std::optional<Ending> unsettled;
    Retries read_retries;
  };

  template <typename T>
  struct Track {
    std::optional<T> started;
    std::optional<T> waiting;

    [[nodiscard]] const T* next() const {
      return started ? &*started : waiting ? &*waiting : nullptr;
    }
  };

  struct Due {
    CallType lane;
    Millis at;
  };

  struct State {
    PodRef ref;
    Track<Patch> patches;
    Track<Binding> bindings;
    std::optional<CallType> in_flight;
    UnseenWrites unseen;
    bool cancelled = false;
  };

  explicit PodCalls(State state) : state_(std::move(state)) {}
  [[nodiscard]] const State& Save() const { return state_; }

  void AddPatch(Ticket ticket, StatusPatch patch, const Context& context);
  void AddBinding(Ticket ticket, Symbol node, Millis persist_until, const Context& context);
  // Takes back a bind call's binding unless it may have been stored. It gets no result.
  bool WithdrawBinding(const Context& context);

  // Starts the request that NextRequest announced.
  Request Send(const Context& context);
  void OnResponse(const Response& response, const Context& context);

  // Ends the calls that the pod's present state has made pointless, or has settled.
  void Sync(const Context& context);
  // Ends all that is not in flight, and allows that no retry.
  void Cancel(const Ending& ending, const Context& context);

  [[nodiscard]] std::optional<Due> NextRequest() const;
  [[nodiscard]] std::int32_t Pending(CallType type) const;
  // The pod's status once our writes, stored and pending, have landed.
  [[nodiscard]] PodStatus ExpectedStatus(const Pod& pod, Millis now) const;
  // The node that a binding is taking the pod to, or has taken it to unseen. Empty if there is
  // none.
  [[nodiscard]] Symbol Destination() const;
  [[nodiscard]] std::vector<Symbol> IdsOf(Caller caller) const;
  [[nodiscard]] bool idle() const {
    return state_.patches.next() == nullptr && state_.bindings.next() == nullptr;
  }

  [[nodiscard]] const PodRef& ref() const { return state_.ref; }
  [[nodiscard]] const Track<Patch>& patches() const { return state_.patches; }
  [[nodiscard]] const Track<Binding>& bindings() const { return state_.bindings; }
  [[nodiscard]] std::optional<CallType> in_flight() const { return state_.in_flight; }
  [[nodiscard]] const UnseenWrites& unseen() const { return state_.unseen; }

 private:
  void OnPatchResponse(Patch& patch, const Response& response, const Context& context);
  void OnBindingResponse(Binding& binding, const Response& response, const Context& context);
  void OnPodRead(Binding& binding, const Response& response, const Context& context);
  void SettleBinding(const Symbol& actual_node, std::int32_t status, const Context& context);
  void SyncPatch(std::optional<Patch>& patch, const Symbol& bound_by, const Context& context);
  // Counts a failure, and returns whether the call gets another try.
  bool Retry(Call& call, Retries& retries, std::int32_t attempts, Millis persist_until,
             const Response& response, const Context& context) const;
  template <typename T>
  void Finish(std::optional<T>& call, Ending ending, const Context& context);

  [[nodiscard]] Symbol KnownNode(const Pod* pod) const;
  [[nodiscard]] bool WouldChange(const StatusPatch& patch, const Pod* pod) const;

  State state_;
};

}  // namespace muster
