// The values of replies.
#pragma once

#include "calls/throttle.h"
#include "engine/bind_calls.h"
#include "engine/components.h"
#include "engine/operations.h"
#include "json/writer.h"
#include "protocol/replies.h"

namespace muster {

class Views {
 public:
  Views(const Components& parts, const BindCalls& bind_calls, const Throttle& throttle)
      : parts_(parts), bind_calls_(bind_calls), throttle_(throttle) {}

  [[nodiscard]] protocol::GroupView OfGroup(const GroupKey& key, const Group& group) const;
  [[nodiscard]] protocol::GroupView OfGroupWithMembers(const GroupKey& key,
                                                       const Group& group) const;
  [[nodiscard]] protocol::PodView OfPod(const Pod& pod) const;
  // Any node may be asked about: one that is not known has no load.
  [[nodiscard]] protocol::NodeView OfNode(const Symbol& name) const;
  [[nodiscard]] protocol::Fit FitOf(const Pod& pod, const Symbol& node) const;
  [[nodiscard]] protocol::Stats Stats() const;
  [[nodiscard]] protocol::Scores Scores(const op::Score& request, const Demand& demand) const;
  void WriteMetrics(json::Writer& out) const;
  // One page of `groups`, `pods`, `nodes`, `calls`, `queue` or `queues`.
  void WriteList(json::Writer& out, const op::Query& query) const;

 private:
  [[nodiscard]] std::vector<protocol::WaitingJob> WaitingJobs() const;
  [[nodiscard]] std::vector<protocol::QueueView> Queues() const;

  const Components& parts_;
  const BindCalls& bind_calls_;
  const Throttle& throttle_;
};

}  // namespace muster
