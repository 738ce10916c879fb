#pragma once

#include <string_view>

#include "sim/cluster/api_server.h"

namespace muster::sim {

// How long a pod really runs. Only the model reads it, so it may differ from what Muster is told.
inline constexpr std::string_view kSimulatedRunTime = "muster.sched/simulated-run-time";

// Lets each pod that has that annotation succeed so long after it is bound.
class Kubelets : public Watcher {
 public:
  Kubelets(Agenda& agenda, ApiServer& server) : agenda_(agenda), server_(server) {
    server.AddWatcher(*this);
  }

  void OnPod(Change change, const Pod& pod) override;

 private:
  Agenda& agenda_;
  ApiServer& server_;
  HashSet<Symbol> running_;  // By UID.
};

}  // namespace muster::sim
