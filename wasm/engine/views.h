// The values of replies.
#pragma once

#include "calls/throttle.h"
#include "engine/cluster.h"
#include "engine/operations.h"
#include "engine/reservations.h"
#include "json/writer.h"
#include "protocol/replies.h"

namespace muster {

class Views {
 public:
  Views(const Cluster& cluster, const Reservations& reservations, const Throttle& throttle)
      : cluster_(cluster), reservations_(reservations), throttle_(throttle) {}

  [[nodiscard]] protocol::GroupView OfGroup(const GroupKey& key, const Group& group) const;
  [[nodiscard]] protocol::GroupView OfGroupWithMembers(const GroupKey& key,
                                                       const Group& group) const;
  [[nodiscard]] protocol::PodView OfPod(const Pod& pod) const;
  [[nodiscard]] protocol::NodeView OfNode(const Symbol& name,
                                          const LoadTracker::Entry& entry) const;
  [[nodiscard]] protocol::Stats Stats() const;
  [[nodiscard]] protocol::Scores Scores(const op::Score& request, const Demand& demand) const;
  void WriteMetrics(json::Writer& out) const;
  // One page of `groups`, `pods`, `nodes` or `calls`.
  void WriteList(json::Writer& out, const op::Query& query) const;

 private:
  const Cluster& cluster_;
  const Reservations& reservations_;
  const Throttle& throttle_;
};

}  // namespace muster
