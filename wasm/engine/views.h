// The values of replies.
#pragma once

#include "calls/throttle.h"
#include "engine/cluster.h"
#include "engine/operations.h"
#include "engine/reservations.h"
#include "json/writer.h"

namespace muster {

class Views {
 public:
  Views(const Cluster& cluster, const Reservations& reservations, const Throttle& throttle,
        json::Writer& out)
      : cluster_(cluster), reservations_(reservations), throttle_(throttle), out_(out) {}

  void WriteGroup(const GroupKey& key, const Group& group, bool with_members);
  void WritePod(const Pod& pod);
  void WriteNode(const Symbol& name, const LoadTracker::Entry& entry);
  void WriteStats();
  void WriteMetrics();
  // One page of `groups`, `pods`, `nodes` or `calls`.
  void WriteList(const op::Query& query);
  void WriteScores(const op::Score& request, const Demand& demand);

 private:
  void WriteGang(const Group& group, const Minimum& minimum, const Gang& gang);
  void WriteCalls(const PodCalls& calls);
  void WriteCounters();
  void WriteSources();
  void WritePage(const op::Query& query, const auto& all, auto&& write_item);

  const Cluster& cluster_;
  const Reservations& reservations_;
  const Throttle& throttle_;
  json::Writer& out_;
};

}  // namespace muster
