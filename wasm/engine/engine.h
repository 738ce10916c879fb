#pragma once

#include <optional>
#include <vector>

#include "calls/throttle.h"
#include "engine/bind_calls.h"
#include "engine/components.h"
#include "engine/evictions.h"
#include "engine/feed.h"
#include "engine/operations.h"
#include "engine/output.h"
#include "engine/reporter.h"
#include "engine/state.h"
#include "engine/views.h"

namespace muster {

// Carries out operations. One that fails has changed nothing.
class Engine {
 public:
  explicit Engine(Output& output) : output_(output) {}

  Status Run(op::Operation& operation);
  // Follows the consequences of a message until nothing more changes, and writes out the results.
  void Settle();
  // Says when to tick next, if that has changed.
  void AnnounceWake();

  [[nodiscard]] Status CheckId(const Symbol& id) const;
  Feed& feed() { return feed_; }
  [[nodiscard]] const Config& config() const { return parts_.config; }
  // An error if the last message overflowed a limit after it had taken effect.
  Status TakeOverflow();

  [[nodiscard]] EngineState Save() const;
  // Into a new engine. It refuses a state that breaks what the engine relies on, and is then of no
  // use. A checksum does not rule that out, since anyone can compute one.
  Status Restore(EngineState state);

 private:
  Status CheckAndHandle(auto& op);
  [[nodiscard]] Status Check(const op::Enqueue& op) const;
  [[nodiscard]] Status Check(const op::Reserve& op) const;

  // `stored` is the record of the operation's pod, or null.
  static Status Handle(const op::Framing& /*op*/) { return {}; }
  Status Handle(op::Configure& op);
  Status Handle(const op::Clock& op);
  Status Handle(const op::Tick& op);
  Status Handle(op::Source& op);
  Status Handle(op::Enqueue& op, const Pod* stored);
  Status Handle(const op::Respond& op);
  Status Handle(const op::Assume& op, const Pod* stored);
  Status Handle(const op::Forget& op, const Pod* stored);
  Status Handle(const op::Admit& op, const Pod* stored);
  Status Handle(const op::Reserve& op, const Pod* stored);
  Status Handle(const op::Unreserve& op, const Pod* stored);
  Status Handle(const op::Metrics& op);
  Status Handle(const op::Score& op, const Pod* stored);
  Status Handle(const op::Expect& op);
  Status Handle(const op::Observed& op);
  Status Handle(const op::Reconciled& op);
  Status Handle(const op::Query& op);
  Status Handle(const op::Close& op);

  // The record of an operation's pod, or null. A whole pod that is new is added, unless pods come
  // from a watch: a late call must not revive a deleted pod.
  Result<const Pod*> Resolve(const PodArgument& argument);
  // Lets the cache count a binding that the host has queued.
  void PromiseRoom(const Symbol& uid);
  Gangs::Admission Decide(const op::Admit& op, const Pod* stored);
  void Deliver(const Throttle::InFlight& request, const Response& response);
  void CancelAll(const Ending& ending);
  // Returns whether the module has just come to be in charge.
  bool FollowLeadership();
  void SendRequests();
  bool SendNextRequest();
  void PlanDue();
  void PlanOnce();
  void Drain();
  bool ReviewNodes();
  bool HandOutResults();
  bool ReviewGroups();
  void ApplyReleases();
  [[nodiscard]] Views views() const { return {parts_, bind_calls_, throttle_}; }
  [[nodiscard]] Millis NextWake() const;

  Output& output_;
  Components parts_;
  Throttle throttle_{parts_.config.throttle};
  Feed feed_{parts_, output_};
  std::vector<Finished> results_;
  BindCalls bind_calls_{parts_, results_};
  Reporter reporter_{parts_};
  Evictions evictions_{parts_};
  HashSet<Symbol> live_ids_;
  // What the host was last told. Nothing once that time has come, so that it is told again.
  std::optional<Millis> announced_wake_ = kNever;
  bool was_in_charge_ = true;
  bool closed_ = false;
};

}  // namespace muster
