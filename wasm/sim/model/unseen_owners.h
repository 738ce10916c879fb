#pragma once

#include <map>
#include <set>
#include <utility>
#include <vector>

#include "sim/cluster/api_server.h"

namespace muster::sim {

// Stands in for the owners of a snapshot's pods, where the input does not have them. A pod that is
// deleted is made again as it was, if its owner is of a kind that does so.
class UnseenOwners : public Watcher {
 public:
  UnseenOwners(Agenda& agenda, ApiServer& server) : agenda_(agenda), server_(server) {
    server.AddWatcher(*this);
  }

  [[nodiscard]] bool WouldReplace(const Pod& pod) const;
  // The pod is to go for good.
  void Disown(const Pod& pod);
  // Those of that owner. For a Deployment, those of its ReplicaSets.
  [[nodiscard]] std::vector<const Pod*> PodsOf(const Symbol& kind, const ObjectName& name) const;
  // What the model leaves out of the pods that were made again.
  [[nodiscard]] const std::set<Symbol>& unmodelled() const { return unmodelled_; }

  void OnPod(Change change, const Pod& pod) override;

 private:
  using OwnerKey = std::pair<Symbol, ObjectName>;

  void MakeAgain(Pod pod);

  Agenda& agenda_;
  ApiServer& server_;
  std::map<OwnerKey, std::set<ObjectName>> pods_;
  HashSet<Symbol> to_replace_;  // By UID.
  std::set<Symbol> unmodelled_;
};

}  // namespace muster::sim
