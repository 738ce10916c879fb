#pragma once

#include "engine/components.h"
#include "gangs/report_schedule.h"

namespace muster {

// The module's own writes to a group's members: their GroupReady condition, with an Event if
// it plans, and the annotation and the nomination that wake those who were refused. Nothing is
// written unless the module is in charge.
class Reporter {
 public:
  explicit Reporter(Components& parts) : parts_(parts) {}

  void OnGroupChanged(const GroupKey& key);
  void OnPodChanged(const Symbol& uid);
  void OnPatchFailed(const Symbol& uid);
  void OnPlansChanged();
  void OnTakingCharge();
  // Gives waiting jobs new answers, which reach their pods as any change to a group does.
  void Announce();

  void RunDue();
  [[nodiscard]] Millis NextDue() const;

  [[nodiscard]] ReportSchedule::State Save() const { return schedule_.Save(); }
  Status Restore(const ReportSchedule::State& state);

 private:
  [[nodiscard]] bool Reports() const { return parts_.config.reconcile == ReconcileMode::kReport; }
  [[nodiscard]] bool Announces() const {
    return Reports() && parts_.config.gangs.planning && parts_.InCharge();
  }
  [[nodiscard]] Millis NextReport() const;
  // For a pod that has its node and is in no gang. Nothing if it needs no condition.
  [[nodiscard]] std::optional<Report> LastWordTo(const Pod& pod) const;
  [[nodiscard]] std::vector<const Pod*> PodsOf(const GroupKey& key) const;
  void WriteReport(const GroupKey& key, const Report& report);
  void Requeue(const Gangs::Requeue& due);
  void ReviewNomination(const Pod& pod);
  bool Enqueue(const Pod& pod, const StatusPatch& patch);

  Components& parts_;
  ReportSchedule schedule_;
};

}  // namespace muster
