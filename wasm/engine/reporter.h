#pragma once

#include "engine/components.h"
#include "gangs/report_schedule.h"

namespace muster {

// The module's own writes to a group's members: their GroupReady condition, and the annotation
// that wakes those who were refused. Nothing is written unless the module is in charge.
class Reporter {
 public:
  explicit Reporter(Components& parts) : parts_(parts) {}

  void OnGroupChanged(const GroupKey& key);
  void OnPatchFailed(const Symbol& uid);

  void RunDue();
  [[nodiscard]] Millis NextDue() const;

  [[nodiscard]] ReportSchedule::State Save() const { return schedule_.Save(); }
  Status Restore(const ReportSchedule::State& state);

 private:
  void WriteReport(const GroupKey& key, const Report& report);
  void Requeue(const Gangs::Requeue& due);
  bool Enqueue(const Pod& pod, const StatusPatch& patch);

  Components& parts_;
  ReportSchedule schedule_;
};

}  // namespace muster
