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
  context.finished.push_back({std::move(call->ticket), ref_.uid, std::move(ending)});
  call.reset();
}

void PodCalls::AddPatch(Ticket ticket, StatusPatch patch, const Context& context) {
  ++context.counters.accepted[CallType::kStatusPatch];
  if (patches_.waiting) patch.Absorb(std::move(patches_.waiting->wanted));
  Finish(patches_.waiting, {.outcome = Outcome::kOverwritten, .by = ticket.id}, context);
  patches_.waiting = Patch{{std::move(ticket)}, std::move(patch)};
  Sync(context);
}

void PodCalls::AddBinding(Ticket ticket, Symbol node, Millis persist_until,
                          const Context& context) {
  ++context.counters.accepted[CallType::kBinding];
  Finish(bindings_.waiting, {.outcome = Outcome::kOverwritten, .by = ticket.id}, context);
  bindings_.waiting = Binding{{std::move(ticket)}, std::move(node), persist_until};
  if (patches_.started) patches_.started->before_binding = true;
  if (patches_.waiting) patches_.waiting->before_binding = true;
}

bool PodCalls::WithdrawBinding(const Context& context) {
  const bool between_tries =
      bindings_.started && !bindings_.started->unsettled && in_flight_ != CallType::kBinding;
  std::optional<Binding>& binding =
      between_tries && !bindings_.waiting ? bindings_.started : bindings_.waiting;
  if (!binding || binding->ticket.caller != Caller::kBindCall) return false;
  ++context.counters.ended[Outcome::kCancelled];
  binding.reset();
  return true;
}

Request PodCalls::Send(const Context& context) {
  if (bindings_.next() != nullptr) {
    in_flight_ = CallType::kBinding;
    const Binding& binding = Start(bindings_, context.now);
    return binding.unsettled ? PodReadRequest(ref_) : BindingRequest(ref_, binding.node);
  }
  in_flight_ = CallType::kStatusPatch;
  Patch& patch = Start(patches_, context.now);
  const PodStatus base = unseen_.Over(context.pod != nullptr ? context.pod->status : PodStatus{});
  patch.sent = patch.wanted.Stamped(base, patch.first_sent);
  const bool base_is_sure = context.pod != nullptr && !unseen_.in_doubt;
  return PodStatusRequest(ref_, PatchBody(ref_.uid, patch.sent, base_is_sure ? &base : nullptr));
}

void PodCalls::OnResponse(const Response& response, const Context& context) {
  const auto type = std::exchange(in_flight_, std::nullopt);
  if (type == CallType::kStatusPatch && patches_.started) {
    OnPatchResponse(*patches_.started, response, context);
  } else if (bindings_.started && bindings_.started->unsettled) {
    OnPodRead(*bindings_.started, response, context);
  } else if (bindings_.started) {
    OnBindingResponse(*bindings_.started, response, context);
  }
  cancelled_ = false;
  Sync(context);
}

void PodCalls::OnPatchResponse(Patch& patch, const Response& response, const Context& context) {
  const NextStep step = AfterPatch(response);
  if (step == NextStep::kDone) {
    unseen_.RecordPatch(std::move(patch.sent), response.Version(), context.now);
    return Finish(patches_.started, {.status = response.status}, context);
  }
  patch.maybe_stored |= response.inconclusive();
  if (step == NextStep::kRetry &&
      Retry(patch, patch.retries, Retries::kWriteAttempts, 0, response, context))
    return;
  if (patch.maybe_stored) unseen_.RecordDoubt(context.now);
  Finish(patches_.started, Failure(response), context);
}

void PodCalls::OnBindingResponse(Binding& binding, const Response& response,
                                 const Context& context) {
  const NextStep step = AfterBinding(response);
  if (step == NextStep::kDone) return SettleBinding(binding.node, response.status, context);
  if (step == NextStep::kLookAtPod && !cancelled_) {
    binding.unsettled = Failure(response);
    binding.not_before = context.now + response.retry_after.value_or(0);
    return;
  }
  if (step == NextStep::kRetry && Retry(binding, binding.retries, Retries::kWriteAttempts,
                                        binding.persist_until, response, context)) {
    return;
  }
  Finish(bindings_.started, Failure(response), context);
}

void PodCalls::OnPodRead(Binding& binding, const Response& response, const Context& context) {
  const std::optional<Pod> pod = response.ToPod();
  if (response.status == 404 || (pod && pod->ref.uid != ref_.uid)) {
    return Finish(bindings_.started,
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
  Finish(bindings_.started, std::move(failure), context);
}

// `actual_node` is where the pod is now known to be.
void PodCalls::SettleBinding(const Symbol& actual_node, std::int32_t status,
                             const Context& context) {
  if (!bindings_.started) return;
  const Symbol id = bindings_.started->ticket.id;
  const bool as_asked = bindings_.started->node == actual_node;
  unseen_.RecordBinding(actual_node, context.now);
  if (context.pod != nullptr) unseen_.Observe(*context.pod);  // The watch may have been faster.
  Finish(bindings_.started,
         as_asked ? Ending{.status = status}
                  : Ending{Outcome::kFailed, "already_bound",
                           Concat("the pod is bound to ", actual_node), 409},
         context);
  const Symbol bound_by = as_asked ? id : Symbol();
  if (in_flight_ != CallType::kStatusPatch) SyncPatch(patches_.started, bound_by, context);
  SyncPatch(patches_.waiting, bound_by, context);
}

void PodCalls::Sync(const Context& context) {
  const Symbol node = KnownNode(context.pod);
  if (!node.empty() && bindings_.started && in_flight_ != CallType::kBinding)
    SettleBinding(node, 0, context);
  if (unseen_.expires <= context.now) unseen_.Expire(context.pod != nullptr);
  if (context.pod != nullptr && !unseen_.empty()) unseen_.Observe(*context.pod);
  // The watch can be faster than the binding's answer, which decides how the patches end.
  if (!node.empty() && bindings_.started) return;
  if (in_flight_ != CallType::kStatusPatch) SyncPatch(patches_.started, {}, context);
  SyncPatch(patches_.waiting, {}, context);
}

// `bound_by` is the id of a binding that has just succeeded, if there is one.
void PodCalls::SyncPatch(std::optional<Patch>& patch, const Symbol& bound_by,
                         const Context& context) {
  if (!patch) return;
  const bool dropped = !KnownNode(context.pod).empty() && patch->wanted.DropScheduling();
  // What an earlier patch will leave behind is not known until it ends.
  const bool behind_another = patches_.started && &patch != &patches_.started;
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
  cancelled_ = in_flight_.has_value();
  unseen_ = {};
  if (in_flight_ != CallType::kBinding) {
    // A binding that may have been stored is not cancelled: its outcome is unknown.
    const bool may_stand = bindings_.started && context.pod != nullptr;
    Finish(bindings_.started, may_stand ? bindings_.started->unsettled.value_or(ending) : ending,
           context);
  }
  Finish(bindings_.waiting, ending, context);
  if (in_flight_ != CallType::kStatusPatch) Finish(patches_.started, ending, context);
  Finish(patches_.waiting, ending, context);
}

bool PodCalls::Retry(Call& call, Retries& retries, std::int32_t attempts, Millis persist_until,
                     const Response& response, const Context& context) const {
  call.not_before = context.now + retries.Count(response, context.jitter);
  if (cancelled_ || (retries.Exhausted(attempts) && call.not_before > persist_until)) return false;
  ++context.counters.retries;
  return true;
}

std::optional<PodCalls::Due> PodCalls::NextRequest() const {
  if (in_flight_) return std::nullopt;
  if (const Binding* binding = bindings_.next())
    return Due{CallType::kBinding, binding->not_before};
  if (const Patch* patch = patches_.next())
    return Due{patch->wanted.is_urgent ? CallType::kBinding : CallType::kStatusPatch,
               patch->not_before};
  return std::nullopt;
}

std::int32_t PodCalls::Pending(CallType type) const {
  const auto count = [&](const auto& track) {
    return (track.waiting ? 1 : 0) + (track.started && in_flight_ != type ? 1 : 0);
  };
  return type == CallType::kBinding ? count(bindings_) : count(patches_);
}

PodStatus PodCalls::ExpectedStatus(const Pod& pod, Millis now) const {
  PodStatus status = unseen_.Over(pod.status);
  if (const auto& patch = patches_.started)
    patch->wanted.Stamped(status, patch->first_sent).WriteOver(status);
  if (const auto& patch = patches_.waiting) patch->wanted.Stamped(status, now).WriteOver(status);
  return status;
}

Symbol PodCalls::Destination() const {
  const Binding* binding = bindings_.next();
  return unseen_.bound_to.empty() && binding != nullptr ? binding->node : unseen_.bound_to;
}

std::vector<Symbol> PodCalls::IdsOf(Caller caller) const {
  std::vector<Symbol> ids;
  const auto add = [&](const auto&... calls) {
    ((calls && calls->ticket.caller == caller ? ids.push_back(calls->ticket.id) : void()), ...);
  };
  add(patches_.started, patches_.waiting, bindings_.started, bindings_.waiting);
  return ids;
}

Symbol PodCalls::KnownNode(const Pod* pod) const {
  return pod != nullptr && pod->bound() ? pod->node : unseen_.bound_to;
}

bool PodCalls::WouldChange(const StatusPatch& patch, const Pod* pod) const {
  if (pod == nullptr || unseen_.in_doubt) return patch.Changes(nullptr);
  if (unseen_.empty()) return patch.Changes(&pod->status);
  const PodStatus status = unseen_.Over(pod->status);
  return patch.Changes(&status);
}

}  // namespace muster
