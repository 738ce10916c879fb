// Whether a job has room, by a search that shares nothing with the module's planner.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "protocol/queue.h"
#include "sim/cluster/api_server.h"
#include "sim/cluster/fit.h"

namespace muster::sim {

using Accounts = std::map<Symbol, Account>;  // By node.
using PodFilter = std::function<bool(const Pod&)>;

// A gang whose pods state its minimum, or a pod that is in no group.
struct WaitingJob {
  std::vector<const Pod*> waiting;  // Never empty.
  std::vector<const Pod*> running;
  std::int32_t needed = 1;  // Of the waiting.

  [[nodiscard]] const Pod& first() const { return *waiting.front(); }
  [[nodiscard]] bool IsMixed() const;
};

// The jobs that have a pod that `waits`.
std::vector<WaitingJob> WaitingJobs(const ApiServer& server, const PodFilter& waits);
Accounts UsedByBoundPods(const ApiServer& server);

// Nothing if a gang of mixed shapes is too large to try every way, or if its running members are in
// several domains of its required topology. `used` ends as it began.
std::optional<bool> HasRoom(const WaitingJob& job, const ApiServer& server, Accounts& used,
                            const std::set<Symbol>& closed_nodes = {});

// The names of the jobs that the room beside the bound pods would let start. Left aside are the
// nodes that `queue` shows as reserved ahead of a job, and jobs that it shows as without quota.
std::vector<std::string> GangsThatFit(const ApiServer& server, const PodFilter& waits,
                                      std::span<const protocol::WaitingJob> queue);

}  // namespace muster::sim
