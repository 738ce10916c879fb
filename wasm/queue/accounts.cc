#include "queue/accounts.h"

#include <algorithm>

namespace muster {

void Accounts::Rebuild(bool on) {
  is_on_ = on;
  charges_ = {};
  totals_.clear();
  shares_ = {};
  shares_.SetQueues(settings_.queues);
  if (!on) return;
  for (const auto& [name, info] : cache_.nodes()) OnNodeChanged(nullptr, cache_.FindNode(name));
  for (const auto& [name, pod] : cache_.pods()) Update(pod->ref.uid);
}

bool Accounts::Update(const Symbol& uid) {
  if (!is_on_) return false;
  const std::optional<Charge> charge = ChargeFor(cache_.FindPod(uid));
  Charge* old = Find(charges_, uid);
  if (old != nullptr ? charge == *old : !charge) return false;
  const bool uses =
      (old != nullptr && old->use != Use::kAsked) || (charge && charge->use != Use::kAsked);
  if (old != nullptr) Count(*old, -1);
  if (charge) Count((old != nullptr ? *old : charges_[uid]) = *charge, +1);
  else charges_.erase(uid);
  return uses;
}

void Accounts::OnNodeChanged(const Node* before, const Node* after) {
  if (is_on_ && before != nullptr) shares_.CountCapacity(before->allocatable, -1);
  if (is_on_ && after != nullptr) shares_.CountCapacity(after->allocatable, +1);
}

Accounts::Assignment Accounts::Assign(const Pod& pod) const {
  const std::vector<Symbol> allowed = settings_.QueuesOf(pod.ref.name.ns);
  const auto is_allowed = [&](const Symbol& name) {
    return std::ranges::count(allowed, name) != 0;
  };
  if (const Symbol& named = pod.terms->queue; !named.empty()) {
    if (is_allowed(named)) return {named};
    std::string names;
    for (const Symbol& name : allowed) names += Concat(names.empty() ? "" : ", ", name);
    return {allowed.front(),
            Concat("its namespace has no queue ", Quote(named), ", only ", Shorten(names, 300))};
  }
  if (allowed.size() > 1) {
    for (const Symbol& named : {pod.terms->peer_queue, groups_.QueueNamedFor(pod.membership.key)}) {
      if (is_allowed(named)) return {named};
    }
  }
  return {allowed.front()};
}

Symbol Accounts::QueueOf(const Symbol& uid) const {
  const Charge* charge = Find(charges_, uid);
  return charge != nullptr ? charge->queue : Symbol();
}

std::optional<Use> Accounts::UseOf(const Symbol& uid) const {
  const Charge* charge = Find(charges_, uid);
  return charge != nullptr ? std::optional(charge->use) : std::nullopt;
}

const Accounts::Totals& Accounts::TotalsOf(const Symbol& queue) const {
  static const auto* const none = new Totals;
  const Totals* totals = Find(totals_, queue);
  return totals != nullptr ? *totals : *none;
}

std::optional<Accounts::Charge> Accounts::ChargeFor(const Pod* pod) const {
  if (pod == nullptr || pod->finished() || !groups_.IsOurs(*pod)) return std::nullopt;
  Use use = Use::kAsked;
  if (pod->bound()) use = pod->IsLeaving() ? Use::kLeaving : Use::kRunning;
  else if (!pod->TakenNode().empty() || !claims_.NodeOf(pod->ref.uid).empty()) use = Use::kHeld;
  else if (pod->gated || pod->terminating) return std::nullopt;
  return Charge{Assign(*pod).queue, pod->shape.demand, pod->priority, use};
}

void Accounts::Count(const Charge& charge, std::int32_t times) {
  Totals& totals = totals_[charge.queue];
  totals.by_use[charge.use].Count(*charge.demand, times);
  if (charge.use == Use::kRunning) AddToTally(totals.priorities, charge.priority, times);
  if (charge.use != Use::kAsked) shares_.UsedBy(charge.queue).Count(*charge.demand, times);
}

}  // namespace muster
