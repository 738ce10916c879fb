#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "sim/model/pod_keeper.h"
#include "sim/model/unseen_owners.h"

namespace muster::sim {

// Plays Kubernetes' controllers and the operators: it keeps each workload's sets of pods in being,
// and starts each set when its stage has come.
class Controllers : public Watcher {
 public:
  // Pods that a workload has yet to create.
  struct Uncreated {
    ObjectName workload;
    std::int64_t pods = 0;
    std::string why;
  };

  Controllers(Agenda& agenda, ApiServer& server, UnseenOwners& unseen)
      : agenda_(agenda), server_(server), unseen_(unseen) {
    server.AddWatcher(*this);
  }

  // Gives the workload its UID, which is that of the one with its kind and name if there is one.
  void Identify(Workload& workload);
  // How many more pods there could be after Set.
  [[nodiscard]] std::int64_t PodsToCreate(const Workload& workload, const Parts& parts) const;
  // Creates the workload or changes it. It takes on the pods that it has already, as in a snapshot.
  // Returns remarks on what that has come to.
  std::vector<std::string> Set(const Workload& workload, Parts parts);
  // Stops replacing its pods, and returns whether there was one. An empty kind stands for any.
  bool Delete(std::string_view kind, const ObjectName& name);

  [[nodiscard]] std::vector<Uncreated> AllUncreated() const;
  // The running pods that must succeed for a later stage to start.
  [[nodiscard]] std::vector<ObjectName> AwaitedToSucceed() const;
  // What the model leaves out of the pods that listed workloads have created.
  [[nodiscard]] std::set<Symbol> Unmodelled() const;

  void OnPod(Change change, const Pod& pod) override;

 private:
  using Key = std::pair<ObjectName, Symbol>;  // With the API group and the kind.

  struct Part {
    PodKeeper keeper;
    bool started = false;
    std::optional<std::int32_t>
        shown;  // The successes of a Job, as the module has been shown them.
  };

  struct Controlled {
    Workload workload;
    std::map<Symbol, Part> parts;
    std::vector<Part*> in_order;
    std::optional<ApiServer::GroupName> pod_group;
    std::set<Symbol> lost_fates;
    bool awaits_readiness = false;
    bool is_due = false;
  };

  struct Progress {
    std::int64_t ready = 0;
    std::int64_t succeeded = 0;
  };
  using Stages = std::map<Symbol, Progress>;

  static Key KeyOf(const Workload& workload);
  static Stages StagesOf(const Controlled& controlled);
  static const Prerequisite* FirstUnmet(const PodSet& set, const Stages& stages);
  bool Adopt(const Workload& workload, Part& part);
  void Retire(const Symbol& ns, const Part& part);
  void Reconcile(Controlled& controlled);
  void ShowJob(const Workload& workload, Part& part);

  Agenda& agenda_;
  ApiServer& server_;
  UnseenOwners& unseen_;
  std::map<Key, Controlled> workloads_;
};

}  // namespace muster::sim
