#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <utility>

#include "sim/cluster/api_server.h"

namespace muster::sim {

// Keeps each workload's pods in being. They are named NAME-0, NAME-1 and so on, and a replacement
// takes the next number.
class Controllers : public Watcher {
 public:
  Controllers(Agenda& agenda, ApiServer& server) : agenda_(agenda), server_(server) {
    server.AddWatcher(*this);
  }

  // Creates the workload, or changes the one of that kind and name. Pods that exist stay as they
  // are, unless there are now too many.
  void Set(Workload workload);
  // How many more pods there would be after Set.
  [[nodiscard]] std::int64_t PodsToCreate(const Workload& workload) const;
  // Stops replacing its pods, and returns whether there was such a workload.
  bool Delete(std::string_view kind, const ObjectName& name);

  void OnPod(Change change, const Pod& pod) override;

 private:
  using Key = std::pair<Symbol, ObjectName>;

  struct Controlled {
    Workload workload;
    std::map<std::int64_t, ObjectName> live;  // By number.
    std::int64_t next_number = 0;
    std::int32_t succeeded = 0;

    [[nodiscard]] std::int32_t Wanted() const;
  };

  void Reconcile(const Key& key);

  Agenda& agenda_;
  ApiServer& server_;
  std::map<Key, Controlled> workloads_;
  HashMap<Symbol, std::pair<Key, std::int64_t>> live_pods_;  // By UID: the workload and number.
};

}  // namespace muster::sim
