#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "bench/bindings.h"
#include "cluster/deployment.h"

namespace muster::bench {

enum class Scheduler : std::uint8_t {
  kMuster,      // As shipped.
  kDirectBind,  // The same, with --direct-bind.
  kStock,       // The same kube-scheduler and rate limit with no extender, and its default sample.
  kVolcano,
};

std::string NameOf(Scheduler scheduler);

// Whether MUSTER_VOLCANO names Volcano's scheduler, and MUSTER_VOLCANO_CRDS the folder of its CRDs.
bool HasVolcano();

// What some work has taken, in seconds.
struct Cost {
  double elapsed = 0;
  // Of CPU time.
  double control_plane = 0;  // The API server and etcd.
  double scheduler = 0;
  double muster = 0;
};

// A new control plane with nodes of 8 GPUs, on which one scheduler is timed.
class Arena {
 public:
  Arena(Scheduler scheduler, int nodes);

  // The pods of a gang, with one GPU each, in the scheduler's own terms.
  std::vector<test::TestPod> Gang(const std::string& name, int size);
  // For each pod, from the first binding to the last. The scheduler starts once all exist.
  Cost TimeBacklog(const std::vector<test::TestPod>& pods);
  // From the creation of a gang's last pod to its last binding, on a quiet cluster.
  Cost TimeGang(int size);
  // The scheduler's Events so far that say that it has failed on a pod because that was bound.
  std::size_t FalseFailures();

 private:
  void InstallVolcano();
  void Start();
  [[nodiscard]] Cost SoFar() const;
  [[nodiscard]] Cost Since(const Cost& start, std::size_t shared_by = 1) const;

  Scheduler scheduler_;
  test::Deployment cluster_;
  Bindings bindings_{cluster_};
  std::unique_ptr<test::Muster> muster_;
  std::unique_ptr<test::Process> process_;
  std::optional<test::Paused> paused_;  // Between gangs, so that its cycles slow no other arena.
  int gangs_ = 0;
};

}  // namespace muster::bench
