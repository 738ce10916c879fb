#include "calls/pod_calls.h"

#include <utility>

#include "base/check.h"
#include "base/text.h"

namespace muster {
namespace {

Ending Failure(const Response& response) {
  const std::string_view code = response.inconclusive()  ? "outcome_unknown"
                                : IsTransient(response)  ? "retries_exhausted"
                                : response.status == 404 ? "not_found"
                                : response.status == 409 ? "conflict"
                                                         : "rejected";
  return {Outcome::kFailed, std::string(code), response.Explanation(), response.status};
}

template <typename T>
T& Start(PodCalls::Track<T>& track, Millis now) {
  if (track.started) return *track.started;
  track.started.swap(track.waiting);
  T& call = Checked(track.started);
  call.first_sent = now;
  return call;
}

}  // namespace

template <typename T>
void PodCalls::Finish(std::optional<T>& call, Ending ending, const Context& context) {
  if (!call) return;
  ++context.counters.ended[ending.outcome];
  if (const bool stored = ending.outcome == Outcome::kSuccess;
      stored || ending.outcome == Outcome::kFailed)
    context.counters.executions[T::kType].Observe(stored, context.now - call->first_sent);
  context.finished.push_back({std::move(call->ticket), state_.ref.uid, std::move(ending)});
  call.reset();
}

void PodCalls::AddPatch(Ticket ticket, StatusPatch patch, const Context& context) {
  ++context.counters.accepted[CallType::kStatusPatch];
  if (state_.patches.waiting) patch.Absorb(std::move(state_.patches.waiting->wanted));
  Finish(state_.patches.waiting, {.outcome = Outcome::kOverwritten, .by = ticket.id}, context);
  state_.patches.waiting = Patch{{std::move(ticket)}, std::move(patch)};
  Sync(context);
}

void PodCalls::AddBinding(Ticket ticket, Symbol node, Millis persist_until,
                          const Context& context) {
  ++context.counters.accepted[CallType::kBinding];
  Finish(state_.bindings.waiting, {.outcome = Outcome::kOverwritten, .by = ticket.id}, context);
  state_.bindings.waiting = Binding{{std::move(ticket)}, std::move(node), persist_until};
  if (state_.patches.started) state_.patches.started->before_binding = true;
  if (state_.patches.waiting) state_.patches.waiting->before_binding = true;
}

bool PodCalls::WithdrawBinding(const Context& context) {
  const bool between_tries = state_.bindings.started && !state_.bindings.started->unsettled &&
                             state_.in_flight != CallType::kBinding;
  std::optional<Binding>& binding =
      between_tries && !state_.bindings.waiting ? state_.bindings.started : state_.bindings.waiting;
  if (!binding || binding->ticket.caller != Caller::kBindCall) return false;
  ++context.counters.ended[Outcome::kCancelled];
  binding.reset();
  return true;
}

Request PodCalls::Send(const Context& context) {
  if (state_.bindings.next() != nullptr) {
    state_.in_flight = CallType::kBinding;
    const Binding& binding = Start(state_.bindings, context.now);
    return binding.unsettled ? PodReadRequest(state_.ref)
                             : BindingRequest(state_.ref, binding.node);
  }
  state_.in_flight = CallType::kStatusPatch;
  Patch& patch = Start(state_.patches, context.now);
  const PodStatus base =
      state_.unseen.Over(context.pod != nullptr ? context.pod->status : PodStatus{});
  patch.sent = patch.wanted.Stamped(base, patch.first_sent);
  const bool base_is_sure = context.pod != nullptr && !state_.unseen.in_doubt;
  return PodStatusRequest(state_.ref,
                          PatchBody(state_.ref.uid, patch.sent, base_is_sure ? &base : nullptr));
}

void PodCalls::OnResponse(const Response& response, const Context& context) {
  const auto type = std::exchange(state_.in_flight, std::nullopt);
  if (type == CallType::kStatusPatch && state_.patches.started) {
    OnPatchResponse(Checked(state_.patches.started), response, context);
  } else if (state_.bindings.started && state_.bindings.started->unsettled) {
    OnPodRead(*state_.bindings.started, response, context);
  } else if (state_.bindings.started) {
    OnBindingResponse(*state_.bindings.started, response, context);
  }
  state_.cancelled = false;
  Sync(context);
}

void PodCalls::OnPatchResponse(Patch& patch, const Response& response, const Context& context) {
  const NextStep step = AfterPatch(response);
  if (step == NextStep::kDone) {
    state_.unseen.RecordPatch(std::move(patch.sent), response.Version(), context.now);
    return Finish(state_.patches.started, {.status = response.status}, context);
  }
  patch.maybe_stored |= response.inconclusive();
  if (step == NextStep::kRetry &&
      Retry(patch, patch.retries, Retries::kWriteAttempts, 0, response, context))
    return;
  if (patch.maybe_stored) state_.unseen.RecordDoubt(context.now);
  Finish(state_.patches.started, Failure(response), context);
}

void PodCalls::OnBindingResponse(Binding& binding, const Response& response,
                                 const Context& context) {
  const NextStep step = AfterBinding(response);
  if (step == NextStep::kDone) return SettleBinding(binding.node, response.status, context);
  if (step == NextStep::kLookAtPod && !state_.cancelled) {
    binding.unsettled = Failure(response);
    binding.not_before = context.now + response.retry_after.value_or(0);
    return;
  }
  if (step == NextStep::kRetry && Retry(binding, binding.retries, Retries::kWriteAttempts,
                                        binding.persist_until, response, context)) {
    return;
  }
  Finish(state_.bindings.started, Failure(response), context);
}

void PodCalls::OnPodRead(Binding& binding, const Response& response, const Context& context) {
  const std::optional<Pod> pod = response.ToPod();
  if (response.status == 404 || (pod && pod->ref.uid != state_.ref.uid)) {
    return Finish(state_.bindings.started,
                  {Outcome::kFailed, "not_found", "the pod no longer exists", 404}, context);
  }
  if (pod && pod->bound()) return SettleBinding(pod->node, 0, context);

  Ending failure = binding.unsettled.value_or(Ending{});
  if (!pod) {
    const bool worth_retrying = IsTransient(response) || response.ok();
    if (worth_retrying && Retry(binding, binding.read_retries, Retries::kReadAttempts,
                                binding.persist_until, response, context)) {
      return;
    }
  } else if (failure.status != 409) {
    binding.unsettled.reset();
    failure.code = "retries_exhausted";
    if (Retry(binding, binding.retries, Retries::kWriteAttempts, binding.persist_until, {},
              context))
      return;
  }
  Finish(state_.bindings.started, std::move(failure), context);
}

// `actual_node` is where the pod is now known to be.
void PodCalls::SettleBinding(const Symbol& actual_node, std::int32_t status,
                             const Context& context) {
  if (!state_.bindings.started) return;
  const Symbol id = state_.bindings.started->ticket.id;
  const bool as_asked = state_.bindings.started->node == actual_node;
  state_.unseen.RecordBinding(actual_node, context.now);
  if (context.pod != nullptr)
    state_.unseen.Observe(*context.pod);  // The watch may have been faster.
  Finish(state_.bindings.started,
         as_asked ? Ending{.status = status}
                  : Ending{Outcome::kFailed, "already_bound",
                           Concat("the pod is bound to ", actual_node), 409},
         context);
  const Symbol bound_by = as_asked ? id : Symbol();
  if (state_.in_flight != CallType::kStatusPatch)
    SyncPatch(state_.patches.started, bound_by, context);
  SyncPatch(state_.patches.waiting, bound_by, context);
}

void PodCalls::Sync(const Context& context) {
  const Symbol node = KnownNode(context.pod);
  if (!node.empty() && state_.bindings.started && state_.in_flight != CallType::kBinding)
    SettleBinding(node, 0, context);
  if (state_.unseen.expires <= context.now) state_.unseen.Expire(context.pod != nullptr);
  if (context.pod != nullptr && !state_.unseen.empty()) state_.unseen.Observe(*context.pod);
  // The watch can be faster than the binding's answer, which decides how the patches end.
  if (!node.empty() && state_.bindings.started) return;
  if (state_.in_flight != CallType::kStatusPatch) SyncPatch(state_.patches.started, {}, context);
  SyncPatch(state_.patches.waiting, {}, context);
}

// `bound_by` is the id of a binding that has just succeeded, if there is one.
void PodCalls::SyncPatch(std::optional<Patch>& patch, const Symbol& bound_by,
                         const Context& context) {
  if (!patch) return;
  const bool dropped = !KnownNode(context.pod).empty() && patch->wanted.DropScheduling();
  // What an earlier patch will leave behind is not known until it ends.
  const bool behind_another = state_.patches.started && &patch != &state_.patches.started;
  if (behind_another ? patch->wanted.Changes(nullptr) || !dropped
                     : WouldChange(patch->wanted, context.pod))
    return;

  Ending ending{.outcome = Outcome::kSkipped};
  if (!bound_by.empty()) {
    ending = {.outcome = patch->before_binding ? Outcome::kOverwritten : Outcome::kSkipped,
              .by = bound_by};
  } else if (dropped) {
    ending = {Outcome::kSkipped, "pod_bound", "the pod is bound"};
  } else if (patch->maybe_stored) {
    ending = {};  // The watch shows that the try whose answer was lost went through.
  }
  Finish(patch, std::move(ending), context);
}

void PodCalls::Cancel(const Ending& ending, const Context& context) {
  state_.cancelled = state_.in_flight.has_value();
  state_.unseen = {};
  if (state_.in_flight != CallType::kBinding) {
    // A binding that may have been stored is not cancelled: its outcome is unknown.
    const bool may_stand = state_.bindings.started && context.pod != nullptr;
    Finish(state_.bindings.started,
           may_stand ? state_.bindings.started->unsettled.value_or(ending) : ending, context);
  }
  Finish(state_.bindings.waiting, ending, context);
  if (state_.in_flight != CallType::kStatusPatch) Finish(state_.patches.started, ending, context);
  Finish(state_.patches.waiting, ending, context);
}

bool PodCalls::Retry(Call& call, Retries& retries, std::int32_t attempts, Millis persist_until,
                     const Response& response, const Context& context) const {
  call.not_before = context.now + retries.Count(response, context.jitter);
  if (state_.cancelled || (retries.Exhausted(attempts) && call.not_before > persist_until))
    return false;
  ++context.counters.retries;
  return true;
}

std::optional<PodCalls::Due> PodCalls::NextRequest() const {
  if (state_.in_flight) return std::nullopt;
  if (const Binding* binding = state_.bindings.next())
    return Due{CallType::kBinding, binding->not_before};
  if (const Patch* patch = state_.patches.next())
    return Due{patch->wanted.is_urgent ? CallType::kBinding : CallType::kStatusPatch,
               patch->not_before};
  return std::nullopt;
}

std::int32_t PodCalls::Pending(CallType type) const {
  const auto count = [&](const auto& track) {
    return (track.waiting ? 1 : 0) + (track.started && state_.in_flight != type ? 1 : 0);
  };
  return type == CallType::kBinding ? count(state_.bindings) : count(state_.patches);
}

PodStatus PodCalls::ExpectedStatus(const Pod& pod, Millis now) const {
  PodStatus status = state_.unseen.Over(pod.status);
  if (const auto& patch = state_.patches.started)
    patch->wanted.Stamped(status, patch->first_sent).WriteOver(status);
  if (const auto& patch = state_.patches.waiting)
    patch->wanted.Stamped(status, now).WriteOver(status);
  return status;
}

Symbol PodCalls::Destination() const {
  const Binding* binding = state_.bindings.next();
  return state_.unseen.bound_to.empty() && binding != nullptr ? binding->node
                                                              : state_.unseen.bound_to;
}

std::vector<Symbol> PodCalls::IdsOf(Caller caller) const {
  std::vector<Symbol> ids;
  const auto add = [&](const auto&... calls) {
    ((calls && calls->ticket.caller == caller ? ids.push_back(calls->ticket.id) : void()), ...);
  };
  add(state_.patches.started, state_.patches.waiting, state_.bindings.started,
      state_.bindings.waiting);
  return ids;
}

Symbol PodCalls::KnownNode(const Pod* pod) const {
  return pod != nullptr && pod->bound() ? pod->node : state_.unseen.bound_to;
}

bool PodCalls::WouldChange(const StatusPatch& patch, const Pod* pod) const {
  if (pod == nullptr || state_.unseen.in_doubt) return patch.Changes(nullptr);
  if (state_.unseen.empty()) return patch.Changes(&pod->status);
  const PodStatus status = state_.unseen.Over(pod->status);
  return patch.Changes(&status);
}

}  // namespace muster
