#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/error.h"
#include "sim/model/model.h"
#include "sim/scenario/scenario.h"

namespace muster::sim {

// Carries out a scenario's steps in a model cluster. A caller may mix in steps of its own, and look
// at the model between any two.
class Simulation {
 public:
  struct Hooks {
    Tracer trace;
    // Called every so often.
    std::function<void(const Model&)> progress;
  };

  // Takes all but the steps from the scenario.
  Simulation(const Scenario& scenario, Hooks hooks);

  // An error means that the step makes no sense in this cluster, and has changed nothing.
  Status Run(Step step);
  // Takes the steps off the list as it goes. The error is the first, with its place.
  std::expected<void, std::string> RunAll(std::list<Step>& steps);
  // Lets time pass, up to an end that may move meanwhile.
  void RunUntil(const std::function<Millis()>& end);
  void Settle();
  // Settles, unless time has passed since the last change.
  void Conclude();

  // The assertions that did not hold and the promise that was broken, each with its place.
  [[nodiscard]] const std::vector<std::string>& failures() const { return failures_; }
  // After a broken promise, time stands still.
  [[nodiscard]] bool broken() const { return model_.checks.failure().has_value(); }
  [[nodiscard]] const Notes& notes() const { return notes_; }
  [[nodiscard]] std::int64_t assertions() const { return assertions_; }
  // Those that went with a node, and that nothing makes again.
  [[nodiscard]] const Tally<GroupKey>& lost_members() const { return lost_members_; }
  Model& model() { return model_; }

 private:
  Status Apply(Pod& pod);
  Status Apply(Node& node);
  Status Apply(Workload& workload);
  Status Apply(const PriorityClass& priority);
  Status Apply(GroupDocument& group);
  Status Apply(const Settings& settings);
  Status Apply(const step::Advance& advance);
  Status Apply(const step::Settle& settle);
  Status Apply(const step::Note& note);
  Status Apply(const step::Delete& deletion);
  Status Apply(const step::Cordon& cordon);
  Status Apply(const step::Finish& finish);
  Status Apply(const step::Load& load);
  Status Apply(const step::Force& force);
  Status Apply(const step::Patch& patch);
  Status Apply(const RequestFault& fault);
  Status Apply(const WatchFault& fault);
  Status Apply(const step::Restart& restart);
  Status Apply(const step::EndFaults& end);
  Status Apply(const step::Assert& assertion);

  [[nodiscard]] Status CheckRoomFor(std::int64_t more_pods) const;
  void FillInDefaults(Pod& pod);
  void NoteLosses(const std::vector<const Pod*>& pods);
  bool DeleteObject(const Selection& selection);
  void CompleteEarlyStages();
  void RunFor(Millis duration);
  void PassTime(const std::function<Millis()>& end);
  void CountAction();
  void NoteBrokenPromise();
  void Audit();
  bool IsUnderWay();

  std::function<void(const Model&)> progress_;
  Model model_;
  Notes notes_;
  std::vector<ApiResource> sources_;
  std::map<Symbol, PriorityClass> priorities_;  // The default one has no name.
  Place place_;                                 // Of the step being run.
  Millis last_change_ = 0;
  std::int64_t actions_ = 0;
  std::int64_t assertions_ = 0;
  std::vector<std::string> failures_;
  Tally<GroupKey> lost_members_;
};

}  // namespace muster::sim
