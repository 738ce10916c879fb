#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "protocol/queue.h"
#include "queue/settings.h"
#include "sim/checks/room.h"

namespace muster::sim {

// Holds the queue to its rules, from what the server stores. Unlike the Checks it makes no
// allowance for a watch that lags or for a request that fails, and it searches the cluster at each
// turn. So it works only for a scenario that asks what it has found.
class Referee : public Watcher {
 public:
  Referee(const Agenda& agenda, ApiServer& server) : agenda_(agenda), server_(server) {
    server.AddWatcher(*this);
  }

  void Start() { is_on_ = true; }
  void Configure(const QueueSettings& settings) { settings_ = settings; }

  void OnPod(Change change, const Pod& pod) override;
  void OnNode(Change /*change*/, const Node& /*node*/) override { first_.reset(); }
  // Only the module knew for whom its victims had gone.
  void OnRestart() { preemptors_.clear(); }
  void OnNews(const protocol::JobNews& news);
  // Call it whenever time has passed. `waits` is for the pods that Muster has to place.
  void Audit(const PodFilter& waits);

  [[nodiscard]] const std::vector<std::string>& fouls() const { return fouls_; }

 private:
  // A job, and when it must have started.
  struct Due {
    GroupKey job;
    std::pair<std::int64_t, Millis> turn;
    Millis by = 0;
  };

  void OnBound(const Pod& pod);
  void CheckLimit(const Pod& pod);
  void CheckDeadlines();
  // When the run times that are stated give the job room. Nothing if they do not tell.
  [[nodiscard]] std::optional<Millis> EarliestStart(const WaitingJob& job) const;
  void Foul(std::string_view what);

  const Agenda& agenda_;
  const ApiServer& server_;
  bool is_on_ = false;
  QueueSettings settings_;
  HashMap<Symbol, Millis> bound_at_;  // By UID, of the pods that take room.
  std::vector<std::pair<Millis, Pod>> just_ended_;
  std::optional<Due> first_;
  std::map<GroupKey, Millis> preemptors_;  // When each must have started.
  std::vector<std::string> fouls_;
};

}  // namespace muster::sim
