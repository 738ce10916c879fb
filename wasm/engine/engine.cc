// How the engine moves on: time, requests, and the consequences of each change.
#include "engine/engine.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "engine/turnstile.h"

namespace muster {

Status Engine::Handle(const op::Clock& op) {
  parts_.now = std::max(parts_.now, op.now);
  return {};
}

Status Engine::Handle(const op::Tick& op) {
  const Millis now = parts_.now = std::max(parts_.now, op.now);
  if (announced_wake_ <= now) announced_wake_.reset();

  while (const auto request = throttle_.PopOverdue(now)) {
    Deliver(*request, {.no_answer = NoAnswer::kUnknown, .body = "the request timed out"});
  }
  parts_.calls.RunDue(now);
  parts_.load.RunDue(now);
  parts_.leadership.RunDue(now);
  if (closed_) return {};
  bind_calls_.RunDue();
  parts_.gangs.RunDue(now);
  ApplyReleases();
  Settle();
  PlanDue();
  reporter_.Announce();
  Settle();
  reporter_.RunDue();
  Settle();

  SendRequests();
  if (parts_.config.reconcile != ReconcileMode::kHost) return {};
  while (const auto key = parts_.router.queue().Get(now)) {
    output_.Reconcile(*key, !key->group || parts_.router.expectations().Satisfied(key->name));
  }
  return {};
}

// An answer that comes after its request has timed out is of no more use, and no fault.
Status Engine::Handle(const op::Respond& op) {
  if (op.request > throttle_.sent()) {
    return Refuse(ErrorCode::kNotFound, Concat("there has been no request ", op.request),
                  "request");
  }
  if (const auto request = throttle_.Finish(op.request)) Deliver(*request, op.response);
  return {};
}

Status Engine::Handle(const op::Close& /*op*/) {
  closed_ = true;
  CancelAll({Outcome::kCancelled, "closed", "the module was closed"});
  return {};
}

void Engine::CancelAll(const Ending& ending) {
  bind_calls_.CancelAll(ending);
  evictions_.CancelAll();
  parts_.calls.CancelAll(ending, parts_.now);
  parts_.publisher.Cancel();
  parts_.events.Cancel();
}

// The next leader starts from the cluster, as after a restart, and may write any report over ours.
bool Engine::FollowLeadership() {
  if (parts_.leadership.TakeTermEnded()) {
    CancelAll({Outcome::kCancelled, std::string(NameOf(Refusal::kNotLeader)),
               std::string(TextOf(Refusal::kNotLeader))});
    parts_.groups.MarkAllChanged();
  }
  const bool in_charge = parts_.InCharge();
  return !std::exchange(was_in_charge_, in_charge) && in_charge;
}

void Engine::Deliver(const Throttle::InFlight& request, const Response& response) {
  const Symbol& subject = request.subject;
  switch (request.purpose) {
    case Purpose::kPodCall:
      parts_.calls.OnResponse(subject, response, parts_.now);
      return bind_calls_.OnAnswered(subject);
    case Purpose::kNodeLoad:
      return parts_.publisher.OnWritten(subject, response.ok(),
                                        parts_.now + response.retry_after.value_or(0));
    case Purpose::kDevices:
      return parts_.reclaimer.OnResponse({request.claim_namespace, subject}, response, parts_.now);
    case Purpose::kDryRun:
    case Purpose::kEviction:
      return evictions_.OnResponse(subject, request.purpose == Purpose::kDryRun, response);
    case Purpose::kEvent: return;
  }
}

void Engine::SendRequests() {
  while (parts_.Leads() && throttle_.NextOpening() <= parts_.now && SendNextRequest()) continue;
}

// Devices and victims go first, since a gang may hold others, or keep room, while it waits for
// them. Events and a node's load are written only when no pod's write is ready.
bool Engine::SendNextRequest() {
  const Millis now = parts_.now;
  const auto send = [&](Purpose purpose, Request request, Symbol subject = {}, Symbol ns = {}) {
    output_.Request(throttle_.Start({purpose, now, std::move(subject), std::move(ns)}),
                    std::move(request));
    return true;
  };
  if (auto step = parts_.reclaimer.TakeNext(now))
    return send(Purpose::kDevices, std::move(step->request), step->claim.name, step->claim.ns);
  if (auto step = evictions_.TakeNext())
    return send(step->is_dry_run ? Purpose::kDryRun : Purpose::kEviction, std::move(step->request),
                step->uid);
  if (auto call = parts_.calls.TakeNext(now))
    return send(Purpose::kPodCall, std::move(call->request), call->uid);
  if (auto event = parts_.events.TakeNext()) return send(Purpose::kEvent, std::move(*event));
  auto write = parts_.publisher.TakeNext(now);
  return write && send(Purpose::kNodeLoad, NodeStatusRequest(write->node, std::move(write->patch)),
                       write->node);
}

void Engine::PlanDue() {
  const bool is_due = parts_.gangs.lineup().NextDue() <= parts_.now || evictions_.HasStrays();
  if (closed_ || !parts_.InCharge() || !is_due) return;
  PlanOnce();
}

// What a predecessor has left comes first: its victims, and then, in the order, its split gangs.
// Only then may the bind calls that have waited take room.
void Engine::PlanOnce() {
  evictions_.AdoptStrays();
  ReviewGroups();
  const auto spared_until = [&](const GroupKey& job) { return evictions_.SparedUntil(job); };
  parts_.gangs.PlanDue(parts_.now, {spared_until, parts_.KnowsBudgets()});
  if (const auto chosen = parts_.gangs.lineup().TakeEviction()) evictions_.Begin(*chosen);
  Drain();
  const auto direct = parts_.gangs.TakeDirectBindings();
  if (!direct.empty()) turnstile::AwaitScheduler(parts_.calls, parts_.now);
  for (const auto& [pod, node] : direct) bind_calls_.Begin(pod, node);
  bind_calls_.Resume();
  Drain();
}

void Engine::Settle() {
  for (const auto& change : parts_.changed_pods) {
    bind_calls_.OnPodChanged(change);
    evictions_.Review(change.uid);
    if (!change.deleted) reporter_.OnPodChanged(change.uid);
    if (parts_.calls.FindCalls(change.uid) != nullptr) PromiseRoom(change.uid);
  }
  parts_.changed_pods.clear();
  for (const Symbol& node : std::exchange(parts_.lost_nodes, {})) bind_calls_.OnNodeLost(node);
  if (!FollowLeadership() || closed_) return Drain();
  reporter_.OnTakingCharge();
  PlanOnce();
}

void Engine::Drain() {
  for (bool moved = true; moved;) {
    moved = ReviewNodes();
    reporter_.OnPlansChanged();
    moved = HandOutResults() || moved;
    moved = ReviewGroups() || moved;
  }
  for (const protocol::JobNews& news : parts_.gangs.lineup().journal().TakeNews())
    output_.Job(news);
}

bool Engine::ReviewNodes() {
  if (bind_calls_.size() == 0) parts_.changed_nodes.clear();
  if (parts_.changed_nodes.empty()) return false;
  for (const Symbol& node : std::exchange(parts_.changed_nodes, {}))
    bind_calls_.OnNodeChanged(node);
  return true;
}

bool Engine::HandOutResults() {
  parts_.calls.TakeFinished(results_);
  if (results_.empty()) return false;
  // By index, because ending a bind call adds a result.
  for (std::size_t i = 0; i < results_.size(); ++i) {  // NOLINT(modernize-loop-convert)
    Finished result = std::move(results_[i]);
    PromiseRoom(result.uid);
    evictions_.Review(result.uid);
    if (result.ticket.caller == Caller::kHost) {
      live_ids_.erase(result.ticket.id);
      output_.Finished(result.ticket.id, result.ending);
    } else if (result.ticket.caller == Caller::kBindCall) {
      bind_calls_.OnBindingEnded(result.uid, std::move(result.ending));
    } else if (result.ending.outcome == Outcome::kFailed) {
      reporter_.OnPatchFailed(result.uid);
    }
  }
  results_.clear();
  return true;
}

void Engine::PromiseRoom(const Symbol& uid) {
  const Pod* pod = parts_.cache.FindPod(uid);
  if (pod == nullptr || pod->bound()) return;
  const PodCalls* calls = pod->assumed_node.empty() ? parts_.calls.FindCalls(uid) : nullptr;
  parts_.cache.Promise(uid, calls != nullptr ? calls->Destination() : Symbol());
}

bool Engine::ReviewGroups() {
  bool reviewed = false;
  while (const auto change = parts_.groups.PopChanged()) {
    parts_.gangs.Review(*change, parts_.now);
    ApplyReleases();
    reporter_.OnGroupChanged(change->key);
    reviewed = true;
  }
  if (!reviewed) return false;
  parts_.gangs.SettleRivalries(parts_.now);
  ApplyReleases();
  return true;
}

void Engine::ApplyReleases() {
  for (const auto& release : parts_.gangs.TakeReleases()) bind_calls_.OnReleased(release);
}

Millis Engine::NextWake() const {
  Millis at = std::min({throttle_.NextTimeout(), parts_.calls.NextDue(), parts_.load.NextDue()});
  if (closed_) return at;
  at = std::min({at, bind_calls_.NextDue(), parts_.gangs.NextDue(), reporter_.NextDue(),
                 parts_.leadership.NextDue()});
  if (parts_.InCharge())
    at = std::min(at, evictions_.HasStrays() ? 0 : parts_.gangs.lineup().NextDue());
  if (parts_.Leads()) {
    const Millis request_ready =
        !parts_.events.empty() ? 0
                               : std::min({parts_.calls.NextReady(), parts_.reclaimer.NextDue(),
                                           evictions_.NextDue(), parts_.publisher.NextDue()});
    at = std::min(at, std::max(request_ready, throttle_.NextOpening()));
  }
  if (parts_.config.reconcile == ReconcileMode::kHost)
    at = std::min(at, parts_.router.queue().NextDue());
  return at;
}

void Engine::AnnounceWake() {
  const Millis now = parts_.now;
  const Millis at = std::max(NextWake(), now);
  if (announced_wake_ && std::max(*announced_wake_, now) == at) return;
  announced_wake_ = at;
  output_.Wake(at);
}

Status Engine::TakeOverflow() {
  if (!parts_.router.TakeOverflow()) return {};
  return OverLimit("reconcileKeys", parts_.config.limits.reconcile_keys);
}

}  // namespace muster
