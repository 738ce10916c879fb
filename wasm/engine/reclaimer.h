#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "base/deadlines.h"
#include "calls/http.h"
#include "groups/group_manager.h"

namespace muster {

// Takes devices back from members that have been let go. The scheduler allocates them before it
// calls bind, and when that call fails it only takes the pod out of the claim's `reservedFor`.
//
// So the write follows the answer to the bind call, and the scheduler's own write. It goes by what
// the cluster shows, and needs no memory of the hold. A scheduler that has begun to use the claim
// again either makes the write fail with its newer version, or has its own refused by the server.
class Reclaimer {
 public:
  // For one version of a claim. It lasts until the claim is allocated in another.
  struct Task {
    enum class Step : std::uint8_t { kCheckPod, kFree, kDone };

    Symbol version;
    Step step = Step::kCheckPod;
    bool in_flight = false;
    bool may_be_freed = false;
    std::int32_t failures = 0;
  };
  struct State {
    std::map<ObjectName, Task> tasks;
    std::map<ObjectName, Millis> due;
  };
  struct Outgoing {
    ObjectName claim;
    Request request;
  };

  Reclaimer(const Cache& cache, const GroupManager& groups) : cache_(cache), groups_(groups) {}

  void OnPodChanged(const Pod* before, const Pod* after, Millis now);
  void OnClaimChanged(const DeviceClaim* before, const DeviceClaim* after, Millis now);

  // The next request, which is then in flight until OnResponse.
  std::optional<Outgoing> TakeNext(Millis now);
  void OnResponse(const ObjectName& name, const Response& response, Millis now);
  [[nodiscard]] Millis NextDue() const { return due_.Next(); }

  // Whether the pod may have lost devices that the scheduler has not been seen to replace.
  [[nodiscard]] bool MayHaveFreedDevicesOf(const Symbol& uid) const;

  [[nodiscard]] State Save() const { return {tasks_, due_.all()}; }
  // After the cache.
  void Restore(const State& state);

 private:
  using Step = Task::Step;

  void Review(const ObjectName& name, Millis now);
  [[nodiscard]] const DeviceClaim* FindClaim(const ObjectName& name) const;
  // Null unless the claim's devices should be freed.
  [[nodiscard]] const Pod* IdleOwnerOf(const DeviceClaim* claim) const;

  const Cache& cache_;
  const GroupManager& groups_;
  HashMap<Symbol, std::set<ObjectName>> claims_by_owner_;
  std::map<ObjectName, Task> tasks_;
  Deadlines<ObjectName> due_;
};
constexpr auto EnumNames(Reclaimer::Task::Step) { return Names("checkPod", "free", "done"); }

}  // namespace muster
