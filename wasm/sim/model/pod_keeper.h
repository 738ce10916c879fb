#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "sim/cluster/api_server.h"
#include "sim/workloads/workload.h"

namespace muster::sim {

// Keeps the pods of one set in being. A pod is ready as soon as it is bound.
class PodKeeper {
 public:
  // `origin` is what its pods are to carry, so that their changes can be brought here.
  PodKeeper(ApiServer& server, Symbol ns, Origin origin)
      : server_(server), ns_(std::move(ns)), origin_(std::move(origin)) {}

  void Set(PodSet set);
  // Takes on a pod that was there before. Unless `is_current`, a rollout will replace it.
  void Adopt(const Pod& pod, bool is_current);
  // What a Job's status says, of which not all pods may be left.
  void CountSucceeded(std::int32_t at_least);
  // Returns whether it has lost the pod, to anything but success.
  bool OnPod(Change change, const Pod& pod);

  // Deletes and creates the pods that it may. It must not be called from within a watcher.
  void Reconcile();
  void DeletePods();

  [[nodiscard]] const PodSet& set() const { return set_; }
  [[nodiscard]] std::int64_t live() const { return std::ssize(members_); }
  [[nodiscard]] std::int64_t ready() const { return live() - std::ssize(unready_); }
  [[nodiscard]] std::int32_t succeeded() const { return succeeded_; }
  [[nodiscard]] std::vector<ObjectName> Pods() const;
  // How many pods of the present template it has yet to create, and if it is free to, why.
  [[nodiscard]] std::int64_t Missing() const;
  [[nodiscard]] std::string WhyMissing() const;
  // Whether a pod has been created from the template.
  [[nodiscard]] bool has_created() const { return has_created_; }

 private:
  [[nodiscard]] std::int64_t Wanted() const;
  // From the highest slot down, and those that are not ready first.
  [[nodiscard]] std::vector<const Pod*> InOrderOfDeletion(bool only_outdated) const;
  [[nodiscard]] std::int64_t Outdated() const;
  [[nodiscard]] std::int32_t SlotOf(const Pod& pod) const;
  void ScaleDown();
  void RollOut(const Rollout& rollout);
  void ScaleUp();
  bool Create(std::int32_t slot);

  ApiServer& server_;
  Symbol ns_;
  Origin origin_;
  PodSet set_;
  std::map<std::int32_t, const Pod*> members_;  // The live pods, by slot.
  std::set<std::int32_t> unready_;
  std::set<std::int32_t> done_;
  Tally<Symbol> revisions_;
  std::int32_t succeeded_ = 0;
  std::int64_t next_number_ = 0;
  bool has_created_ = false;
};

}  // namespace muster::sim
