// How the engine moves on: time, requests, and the consequences of each change.
#include "engine/engine.h"

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace muster {

Status Engine::Handle(const op::Clock& op) {
  cluster_.now = std::max(cluster_.now, op.now);
  return {};
}

Status Engine::Handle(const op::Tick& op) {
  const Millis now = cluster_.now = std::max(cluster_.now, op.now);
  if (announced_wake_ <= now) announced_wake_.reset();

  while (const auto flight = throttle_.PopOverdue(now)) {
    Deliver(*flight, {.no_answer = NoAnswer::kUnknown, .body = "the request timed out"});
  }
  cluster_.calls.RunDue(now);
  cluster_.load.RunDue(now);
  cluster_.leadership.RunDue(now);
  if (closed_) return {};
  reservations_.RunDue();
  cluster_.gangs.RunDue(now);
  ApplyReleases();
  Settle();
  reporter_.RunDue();
  Settle();

  SendRequests();
  if (cluster_.config.reconcile != ReconcileMode::kHost) return {};
  while (const auto key = cluster_.router.queue().Get(now)) {
    output_.Reconcile(*key, !key->group || cluster_.router.expectations().Satisfied(key->name));
  }
  return {};
}

// An answer that comes after its request has timed out is of no more use, and no fault.
Status Engine::Handle(const op::Respond& op) {
  if (op.request > throttle_.sent()) {
    return Refuse(ErrorCode::kNotFound, Concat("there has been no request ", op.request),
                  "request");
  }
  if (const auto flight = throttle_.Land(op.request)) Deliver(*flight, op.response);
  return {};
}

Status Engine::Handle(const op::Close& /*op*/) {
  closed_ = true;
  CancelAll({Outcome::kCancelled, "closed", "the module was closed"});
  return {};
}

void Engine::CancelAll(const Ending& ending) {
  reservations_.CancelAll(ending);
  cluster_.calls.CancelAll(ending, cluster_.now);
  cluster_.publisher.Cancel();
}

// The next leader starts from the cluster, as after a restart, and may write any report over ours.
void Engine::FollowLeadership() {
  if (cluster_.leadership.TakeTermEnded()) {
    CancelAll({Outcome::kCancelled, std::string(NameOf(Refusal::kNotLeader)),
               std::string(TextOf(Refusal::kNotLeader))});
    cluster_.groups.MarkAllChanged();
  }
  const bool in_charge = cluster_.InCharge();
  if (!std::exchange(was_in_charge_, in_charge) && in_charge) reservations_.Resume();
}

void Engine::Deliver(const Throttle::Flight& flight, const Response& response) {
  if (flight.for_node) {
    cluster_.publisher.OnWritten(flight.subject, response.ok(),
                                 cluster_.now + response.retry_after.value_or(0));
  } else {
    cluster_.calls.OnResponse(flight.subject, response, cluster_.now);
  }
}

// A node's load is written only when no pod's write is ready.
void Engine::SendRequests() {
  const Millis now = cluster_.now;
  while (cluster_.Leads() && throttle_.NextOpening() <= now) {
    if (auto call = cluster_.calls.TakeNext(now)) {
      output_.Request(throttle_.Depart({call->uid, false, now}), std::move(call->request));
    } else if (auto write = cluster_.publisher.TakeNext(now)) {
      output_.Request(throttle_.Depart({write->node, true, now}),
                      NodeStatusRequest(write->node, std::move(write->patch)));
    } else {
      break;
    }
  }
}

void Engine::Settle() {
  for (const auto& change : cluster_.changed_pods) reservations_.OnPodChanged(change);
  cluster_.changed_pods.clear();
  for (const Symbol& node : std::exchange(cluster_.lost_nodes, {})) reservations_.OnNodeLost(node);
  FollowLeadership();

  for (bool moved = true; moved;) {
    moved = HandOutResults();
    moved = ReviewGroups() || moved;
  }
}

bool Engine::HandOutResults() {
  cluster_.calls.TakeFinished(results_);
  if (results_.empty()) return false;
  // By index, because ending a reservation adds a result.
  for (std::size_t i = 0; i < results_.size(); ++i) {  // NOLINT(modernize-loop-convert)
    Finished result = std::move(results_[i]);
    if (result.ticket.caller == Caller::kHost) {
      live_ids_.erase(result.ticket.id);
      output_.Finished(result.ticket.id, result.ending);
    } else if (result.ticket.caller == Caller::kReservation) {
      reservations_.OnBindingEnded(result.uid, std::move(result.ending));
    } else if (result.ending.outcome == Outcome::kFailed) {
      reporter_.OnPatchFailed(result.uid);
    }
  }
  results_.clear();
  return true;
}

bool Engine::ReviewGroups() {
  bool reviewed = false;
  while (const auto key = cluster_.groups.PopChanged()) {
    cluster_.gangs.Review(*key, cluster_.now);
    ApplyReleases();
    reporter_.OnGroupChanged(*key);
    reviewed = true;
  }
  if (!reviewed) return false;
  cluster_.gangs.Arbitrate(cluster_.now);
  ApplyReleases();
  return true;
}

void Engine::ApplyReleases() {
  for (const auto& release : cluster_.gangs.TakeReleases()) reservations_.OnReleased(release);
}

Millis Engine::NextWake() const {
  Millis at =
      std::min({throttle_.NextTimeout(), cluster_.calls.NextDue(), cluster_.load.NextDue()});
  if (closed_) return at;
  at = std::min({at, reservations_.NextDue(), cluster_.gangs.NextDue(), reporter_.NextDue(),
                 cluster_.leadership.NextDue()});
  if (cluster_.Leads()) {
    const Millis request_ready =
        cluster_.calls.HasReadyRequest() ? 0 : cluster_.publisher.NextDue();
    at = std::min(at, std::max(request_ready, throttle_.NextOpening()));
  }
  if (cluster_.config.reconcile == ReconcileMode::kHost)
    at = std::min(at, cluster_.router.queue().NextDue());
  return at;
}

void Engine::AnnounceWake() {
  const Millis now = cluster_.now;
  const Millis at = std::max(NextWake(), now);
  if (announced_wake_ && std::max(*announced_wake_, now) == at) return;
  announced_wake_ = at;
  output_.Wake(at);
}

Status Engine::TakeOverflow() {
  if (!cluster_.router.TakeOverflow()) return {};
  return OverLimit("reconcileKeys", cluster_.config.limits.reconcile_keys);
}

}  // namespace muster
