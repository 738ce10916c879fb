#include "sim/checks/room.h"

#include <algorithm>
#include <set>
#include <span>

namespace muster::sim {
namespace {

struct Site {
  const Node* node = nullptr;
  Account* used = nullptr;
};
using PodSpan = std::span<const Pod* const>;
using Sites = std::span<const Site>;

// Gives each pod the first node that has room. For pods that are alike, no other way places more.
bool FirstFit(PodSpan pods, Sites sites, std::int32_t needed) {
  std::vector<std::pair<const Pod*, Account*>> placed;
  for (const Pod* pod : pods) {
    const auto site = std::ranges::find_if(
        sites, [&](const Site& each) { return Fits(pod->shape, *each.node, *each.used); });
    if (site == sites.end()) continue;
    site->used->Add(*pod->shape.demand);
    placed.emplace_back(pod, site->used);
  }
  for (const auto& [pod, used] : placed) used->Remove(*pod->shape.demand);
  return std::ssize(placed) >= needed;
}

// Tries each pod on each node from `from` on, and on none. A pod that is like the one before it
// takes no earlier node, as the two could change places.
bool AnyFit(PodSpan pods, Sites sites, std::size_t from, std::int32_t needed, std::int64_t& steps) {
  if (needed == 0) return true;
  if (std::ssize(pods) < needed) return false;
  const Shape& shape = pods.front()->shape;
  const PodSpan rest = pods.subspan(1);
  const bool next_is_alike = !rest.empty() && rest.front()->shape == shape;
  for (std::size_t i = from; i < sites.size() && --steps >= 0; ++i) {
    if (!Fits(shape, *sites[i].node, *sites[i].used)) continue;
    sites[i].used->Add(*shape.demand);
    const bool found = AnyFit(rest, sites, next_is_alike ? i : 0, needed - 1, steps);
    sites[i].used->Remove(*shape.demand);
    if (found) return true;
  }
  return steps >= 0 && AnyFit(rest, sites, next_is_alike ? sites.size() : 0, needed, steps);
}

std::optional<bool> HasRoomIn(const WaitingJob& job, Sites sites) {
  constexpr std::size_t kMostMixedPods = 32;
  if (FirstFit(job.waiting, sites, job.needed)) return true;
  if (!job.IsMixed()) return false;
  if (job.waiting.size() > kMostMixedPods) return std::nullopt;
  std::int64_t steps = 200'000;
  const bool found = AnyFit(job.waiting, sites, 0, job.needed, steps);
  return steps >= 0 ? std::optional(found) : std::nullopt;
}

Symbol RequiredTopologyOf(const WaitingJob& job) {
  for (const auto* pods : {&job.waiting, &job.running}) {
    for (const Pod* pod : *pods) {
      if (!pod->required_topology.empty()) return pod->required_topology;
    }
  }
  return {};
}

// A Job remembers pods that are gone. Plain ones count only while another runs.
std::int32_t SucceededIn(const WaitingJob& job, std::int32_t present, const ApiServer& server) {
  const Metadata& meta = job.first().meta;
  if (meta.controller.uid.empty()) return job.running.empty() ? 0 : present;
  const auto* owner =
      Find(server.groups(),
           ApiServer::GroupName{ApiResource::kJobs, {meta.name.ns, meta.controller.name}});
  const bool is_own =
      owner != nullptr && owner->meta.uid == meta.controller.uid && !job.first().group.empty();
  return std::max(present, is_own ? owner->succeeded : 0);
}

bool LacksQuota(GroupReason reason) {
  return reason == GroupReason::kQueueFull || reason == GroupReason::kAboveLimit ||
         reason == GroupReason::kUnknownQueue;
}

}  // namespace

bool WaitingJob::IsMixed() const {
  return std::ranges::any_of(waiting, [&](const Pod* pod) { return pod->shape != first().shape; });
}

std::vector<WaitingJob> WaitingJobs(const ApiServer& server, const PodFilter& waits) {
  std::map<std::pair<GroupKey, Symbol>, WaitingJob> all;
  std::map<GroupKey, std::int32_t> succeeded;
  for (const auto& [name, pod] : server.pods()) {
    if (pod.group.empty() ? !waits(pod) : pod.minimum == 0) continue;
    WaitingJob& job = all[{pod.group, pod.group.empty() ? pod.meta.uid : Symbol()}];
    if (waits(pod)) job.waiting.push_back(&pod);
    if (pod.takes_room() && !pod.terminating()) job.running.push_back(&pod);
    if (pod.phase == Phase::kSucceeded && !pod.terminating()) ++succeeded[pod.group];
  }
  std::vector<WaitingJob> jobs;
  for (auto& [key, job] : all) {
    if (job.waiting.empty()) continue;
    const auto started = static_cast<std::int32_t>(job.running.size()) +
                         SucceededIn(job, succeeded[key.first], server);
    job.needed = std::max(job.first().minimum - started, 1);
    jobs.push_back(std::move(job));
  }
  return jobs;
}

Accounts UsedByBoundPods(const ApiServer& server) {
  Accounts used;
  for (const auto& [name, pod] : server.pods()) {
    if (pod.takes_room()) used[pod.node].Add(*pod.shape.demand);
  }
  return used;
}

std::optional<bool> HasRoom(const WaitingJob& job, const ApiServer& server, Accounts& used,
                            const std::set<Symbol>& closed_nodes) {
  const Symbol level = RequiredTopologyOf(job);
  std::set<Symbol> in_use;
  for (const Pod* pod : job.running) {
    const Node* node = Find(server.nodes(), pod->node);
    if (const Symbol* value = node != nullptr ? node->labels.Find(level) : nullptr)
      in_use.insert(*value);
  }
  if (in_use.size() > 1) return std::nullopt;

  std::map<Symbol, std::vector<Site>> domains;
  for (const auto& [name, node] : server.nodes()) {
    if (closed_nodes.contains(name)) continue;
    const Symbol* value = level.empty() ? &level : node.labels.Find(level);
    if (value != nullptr && (in_use.empty() || in_use.contains(*value)))
      domains[*value].push_back({&node, &used[name]});
  }
  std::optional<bool> answer = false;
  for (const auto& [value, sites] : domains) {
    const std::optional<bool> here = HasRoomIn(job, sites);
    if (here == true) return true;
    if (!here) answer.reset();
  }
  return answer;
}

std::vector<std::string> GangsThatFit(const ApiServer& server, const PodFilter& waits,
                                      std::span<const protocol::WaitingJob> queue) {
  Accounts used = UsedByBoundPods(server);
  std::vector<std::string> names;
  for (const WaitingJob& job : WaitingJobs(server, waits)) {
    const auto own = std::ranges::find(queue, job.first().Job(), &protocol::WaitingJob::key);
    const bool is_queued = own != queue.end();
    if (is_queued && LacksQuota(own->reason)) continue;
    std::set<Symbol> reserved;
    for (const protocol::WaitingJob& other : queue) {
      const bool is_ahead =
          !is_queued || other.place < own->place || other.reason == GroupReason::kPreempting;
      if (other.reserves && other.key != job.first().Job() && is_ahead)
        reserved.insert(other.nodes.begin(), other.nodes.end());
    }
    if (HasRoom(job, server, used, reserved) == true) names.push_back(job.first().Family());
  }
  return names;
}

}  // namespace muster::sim
