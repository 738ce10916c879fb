#pragma once

#include "engine/cluster.h"
#include "gangs/report_schedule.h"

namespace muster {

// The module's own writes to a group's members: their GroupReady condition, and the annotation
// that wakes those who were refused. Nothing is written unless the module is in charge.
class Reporter {
 public:
  explicit Reporter(Cluster& cluster) : cluster_(cluster) {}

  void OnGroupChanged(const GroupKey& key);
  void OnPatchFailed(const Symbol& uid);

  void RunDue();
  [[nodiscard]] Millis NextDue() const;

 private:
  friend struct StateFormat;

  void WriteReport(const GroupKey& key, const Report& report);
  void Wake(const GroupKey& key);
  bool Enqueue(const Pod& pod, const StatusPatch& patch);

  Cluster& cluster_;
  ReportSchedule schedule_;
};

// A group's members, by name.
std::vector<const Pod*> SortedMembers(const Cluster& cluster, const Group& group);

}  // namespace muster
