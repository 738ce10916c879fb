#pragma once

#include <optional>
#include <vector>

#include "calls/throttle.h"
#include "engine/cluster.h"
#include "engine/feed.h"
#include "engine/operations.h"
#include "engine/output.h"
#include "engine/reporter.h"
#include "engine/reservations.h"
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
  [[nodiscard]] const Config& config() const { return cluster_.config; }
  // An error if the last message overflowed a limit after it had taken effect.
  Status TakeOverflow();

 private:
  friend struct StateFormat;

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
  Status Handle(const op::Assume& op, Pod* stored);
  Status Handle(const op::Forget& op, Pod* stored);
  Status Handle(const op::Admit& op, Pod* stored);
  Status Handle(const op::Reserve& op, const Pod* stored);
  Status Handle(const op::Unreserve& op, const Pod* stored);
  Status Handle(const op::Metrics& op);
  Status Handle(const op::Score& op, const Pod* stored);
  Status Handle(const op::Expect& op);
  Status Handle(const op::Observed& op);
  Status Handle(const op::Reconciled& op);
  Status Handle(const op::Query& op);
  Status Handle(const op::Close& op);

  void Deliver(const Throttle::Flight& flight, const Response& response);
  void CancelAll(const Ending& ending);
  void FollowLeadership();
  void SendRequests();
  bool HandOutResults();
  bool ReviewGroups();
  void ApplyReleases();
  [[nodiscard]] Views views() const { return {cluster_, reservations_, throttle_}; }
  [[nodiscard]] Millis NextWake() const;

  Output& output_;
  Cluster cluster_;
  Throttle throttle_{cluster_.config.throttle};
  Feed feed_{cluster_, output_};
  std::vector<Finished> results_;
  Reservations reservations_{cluster_, results_};
  Reporter reporter_{cluster_};
  HashSet<Symbol> live_ids_;
  // What the host was last told. Nothing once that time has come, so that it is told again.
  std::optional<Millis> announced_wake_ = kNever;
  bool was_in_charge_ = true;
  bool closed_ = false;
};

}  // namespace muster
