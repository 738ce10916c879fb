#include "sim/checks/shown.h"

namespace muster::sim {

void Shown::OnPod(Change change, const Pod& pod) {
  const bool exists = change != Change::kDeleted;
  if (exists && pod.waiting()) return;
  auto& event = pod_events_.emplace_back(pod.meta.version, pod.meta.uid);
  if (exists && pod.takes_room())
    event.state = {pod.node, pod.shape.demand, pod.terminating() ? GroupKey() : pod.group, true};
}

void Shown::OnNode(Change change, const Node& node) {
  auto& event = node_events_.emplace_back(node.version, node.name);
  if (change != Change::kDeleted) event.state = node;
}

void Shown::CatchUp(ApiResource resource, std::uint64_t version) {
  const auto apply = [&](auto& events) {
    for (; !events.empty() && events.front().version <= version; events.pop_front())
      Apply(events.front());
  };
  if (resource == ApiResource::kPods) apply(pod_events_);
  if (resource == ApiResource::kNodes) apply(node_events_);
  is_sure_[resource] = true;
}

void Shown::Expect(const Pod& pod, const Symbol& node) {
  if (IsBound(pod.meta.uid)) return;
  Apply({.key = pod.meta.uid, .state = Seat{node, pod.shape.demand, pod.group}});
}

void Shown::Withdraw(const Symbol& uid) {
  if (!IsBound(uid)) Apply(Event<Seat>{.key = uid});
}

bool Shown::IsBound(const Symbol& uid) const {
  const Seat* seat = Find(seats_, uid);
  return seat != nullptr && seat->bound;
}

void Shown::Apply(const Event<Seat>& event) {
  if (const auto earlier = seats_.extract(event.key)) Count(earlier->second, -1);
  if (event.state) Count(seats_[event.key] = *event.state, +1);
}

void Shown::Apply(const Event<Node>& event) {
  const auto earlier = nodes_.extract(event.key);
  if (!earlier || !event.state || earlier.mapped().labels != event.state->labels) ++layout_changes_;
  if (event.state) nodes_[event.key] = *event.state;
}

void Shown::Count(const Seat& seat, std::int32_t times) {
  if (times > 0) used_[seat.node].Add(*seat.demand);
  else used_[seat.node].Remove(*seat.demand);
  if (!seat.group.empty()) AddToTally(members_[seat.group], seat.node, times);
}

}  // namespace muster::sim
