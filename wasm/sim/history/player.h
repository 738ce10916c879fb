#pragma once

#include <cstddef>
#include <set>
#include <vector>

#include "sim/history/outcome.h"
#include "sim/model/model.h"

namespace muster::sim {

// Gives a history's jobs to the model, each at its time, and notes what becomes of them. A job that
// loses a pod is made again from the start, once all its pods are gone.
class Player : public Watcher {
 public:
  // The history starts now.
  Player(Model& model, const History& history);

  // Unless another job starts, nothing will happen after this time of the model.
  [[nodiscard]] Millis busy_until() const { return busy_until_; }
  [[nodiscard]] std::int64_t ended() const { return ended_; }
  // Whether a job had to be left out because the model was full.
  [[nodiscard]] bool overflowed() const { return overflowed_; }
  // Those that jobs named, and that are not among the queues of the settings.
  [[nodiscard]] const std::set<Symbol>& unknown_queues() const { return unknown_queues_; }
  Played Finish();

  void OnPod(Change change, const Pod& pod) override;
  void OnNode(Change change, const Node& node) override;

 private:
  struct Run {
    Symbol group;
    std::vector<ObjectName> pods;
    std::int64_t present = 0;
    std::int64_t unbound = 0;
    Stint stint;
    std::int32_t attempt = 0;
    bool is_leaving = false;
  };

  struct Member {
    std::size_t job = 0;
    bool bound = false;
  };

  void At(Millis time, std::function<void()> action);
  [[nodiscard]] Millis Now() const { return model_.agenda.now() - offset_; }
  void Apply(const NodeChange& change);
  void House(const Resident& resident, std::size_t number);
  const Queue* FindQueue(const PastJob& job);
  Pod PatternOf(std::size_t job);
  void Submit(std::size_t job);
  void OnBound(std::size_t job, const Symbol& node);
  void OnLeaving(std::size_t job);
  void DeletePods(std::size_t job);
  void CountGpus(HashMap<Symbol, Amount>& holders, const Symbol& holder, Amount gpus,
                 Amount GpuCount::* sum);

  Model& model_;
  const History& history_;
  Millis offset_;  // From the history's time to the model's.
  Millis busy_until_ = 0;
  std::vector<Run> runs_;
  HashMap<ObjectName, Member> members_;
  HashMap<Symbol, Amount> gpus_of_pods_;
  HashMap<Symbol, Amount> gpus_of_nodes_;
  std::set<Symbol> unknown_queues_;
  Played played_;
  std::int64_t ended_ = 0;
  bool overflowed_ = false;
};

}  // namespace muster::sim
