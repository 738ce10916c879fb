#include "plan/survey.h"

#include <algorithm>

#include "plan/search/ledger.h"

namespace muster {
namespace {

// For one search, which then takes about a tenth of a second.
constexpr std::int64_t kMostSteps = 2'000'000;

Amount AmountOf(const Usage& usage, const Dimension& dimension) {
  return dimension.resource.empty() ? usage.UsersOf(dimension.port) : usage.Of(dimension.resource);
}

Amount AmountOf(const Demand& pod, const Dimension& dimension) {
  if (!dimension.resource.empty()) return pod.Of(dimension.resource);
  return std::ranges::count_if(
      pod.host_ports, [&](const HostPort& port) { return port.ConflictsWith(dimension.port); });
}

// A port on every address also takes that port on each single one.
Amount RequestOf(const Demand& demand, const Dimension& dimension) {
  if (!dimension.resource.empty()) return demand.Of(dimension.resource);
  const auto takes = [&](const HostPort& port) {
    return port == dimension.port || (port.address.empty() && port.ConflictsWith(dimension.port));
  };
  return std::ranges::any_of(demand.host_ports, takes) ? 1 : 0;
}

Amount DevicesTaken(const NodeInfo& info, const Usage& claimed) {
  return info.placed.requests.Extended() + info.promised.requests.Extended() +
         claimed.requests.Extended();
}

std::int64_t WorthOfDevices(Amount all, Amount taken) {
  constexpr Amount kMost = Amount{1} << 30;
  return std::clamp<Amount>(all - taken, 0, kMost) * kMost + std::min(all, kMost - 1);
}

}  // namespace

Survey::Survey(const Job& job, std::shared_ptr<const Terrain> terrain, const LoadTracker& load,
               Millis now)
    : problem(terrain->problem),
      dimensions(terrain->key.dimensions),
      nodes(terrain->nodes),
      terrain_(std::move(terrain)) {
  problem.needed = job.needed;
  problem.nodes.resize(nodes.size());
  for (std::size_t node = 0; node < nodes.size() && !job.nodes_in_use.names.empty(); ++node)
    problem.nodes[node].has_members = job.nodes_in_use.contains(NameOf(node));

  for (const Job::PodSet& members : job.pod_sets) {
    plan::Problem::PodSet& set = problem.pod_sets[demands.size()];
    const Demand& demand = *demands.emplace_back(&*members.kind.shape.demand);
    set.count = members.count;
    set.at_least = members.at_least;
    for (const Dimension& each : dimensions) set.request.push_back(RequestOf(demand, each));
    if (!load.TellsNodesApartFor(demand)) continue;
    for (std::size_t node = 0; node < nodes.size(); ++node) {
      if (set.preference[node] != plan::Problem::PodSet::kBarred)
        set.preference[node] += load.ScoreFor(demand, NameOf(node), now).rank;
    }
  }
}

// Adds `amount_of(dimension)` to each of the node's amounts. Sums wrap, so that each can be undone.
void Survey::Change(std::size_t node, const auto& amount_of) {
  for (std::size_t each = 0; each < dimensions.size(); ++each) {
    Amount& left = left_[node * dimensions.size() + each];
    left = static_cast<Amount>(static_cast<std::uint64_t>(left) +
                               static_cast<std::uint64_t>(amount_of(dimensions[each])));
    problem.FreeOn(node)[each] = std::clamp<Amount>(left, 0, kLargestAmount);
  }
}

void Survey::TakeFreeRoom(const Room& room) {
  TakeAllRoom();
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    const NodeInfo& info = room.InfoOf(nodes[node]);
    const Usage& claimed = room.ClaimedOn(NameOf(node));
    const bool is_spoken_for = info.promised.pods > 0 || claimed.pods > 0;
    const bool is_used = is_spoken_for || info.placed.pods > 0;
    problem.nodes[node].worth =
        WorthOfDevices(terrain_->devices[node], is_used ? DevicesTaken(info, claimed) : 0);
    if (!is_used) continue;
    Change(node, [&](const Dimension& each) {
      return -AmountOf(info.placed, each) -
             (is_spoken_for ? AmountOf(info.promised, each) + AmountOf(claimed, each) : 0);
    });
  }
}

void Survey::TakeAllRoom() { problem.free = left_ = terrain_->capacities; }

void Survey::Free(std::size_t node, const Demand& pod, std::int32_t times) {
  Change(node, [&](const Dimension& each) { return times * AmountOf(pod, each); });
}

void Survey::Keep(const Footprint& kept, std::int32_t times) {
  HashMap<Symbol, const Usage*> by_hash;
  for (const auto& [name, usage] : kept) by_hash[name] = &usage;
  for (std::size_t node = 0; node < nodes.size() && !kept.empty(); ++node) {
    if (const Usage* const* usage = Find(by_hash, NameOf(node)))
      Change(node, [&](const Dimension& each) { return -times * AmountOf(**usage, each); });
  }
}

void Survey::Bar(std::size_t node) {
  for (plan::Problem::PodSet& set : problem.pod_sets)
    set.preference[node] = plan::Problem::PodSet::kBarred;
}

bool Survey::IsInTheWay(std::size_t node, const Demand& pod) const {
  for (const plan::Problem::PodSet& set : problem.pod_sets) {
    if (set.preference[node] == plan::Problem::PodSet::kBarred) continue;
    const Amount members = plan::TimesThatFit(set.request, problem.FreeOn(node), set.count);
    for (std::size_t each = 0; each < dimensions.size() && members < set.count; ++each) {
      const bool is_short =
          set.request[each] > 0 && Left(node, each) / set.request[each] <= members;
      if (is_short && AmountOf(pod, dimensions[each]) > 0) return true;
    }
  }
  return false;
}

bool Survey::HasRoomFor(std::size_t node, const Usage& usage) const {
  for (std::size_t each = 0; each < dimensions.size(); ++each) {
    if (problem.FreeOn(node)[each] < AmountOf(usage, dimensions[each])) return false;
  }
  return true;
}

// A sum, because jobs may see the nodes in different orders.
std::uint32_t Survey::Pool() const {
  std::uint32_t pool = 0;
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    const auto fits_if_empty = [&](const plan::Problem::PodSet& set) {
      for (std::size_t each = 0; each < dimensions.size(); ++each) {
        if (terrain_->CapacityOf(node, each) < set.request[each]) return false;
      }
      return set.preference[node] != plan::Problem::PodSet::kBarred;
    };
    if (std::ranges::any_of(problem.pod_sets, fits_if_empty)) pool += HashAll(NameOf(node));
  }
  return pool;
}

plan::Outcome Survey::Search(std::int64_t& steps) const {
  std::int64_t left = kMostSteps;
  plan::Outcome outcome = plan::Place(problem, left);
  steps -= kMostSteps - left;
  return outcome;
}

std::optional<plan::Placement> Survey::Place(std::int64_t& steps) const {
  plan::Outcome outcome = Search(steps);
  auto* placement = std::get_if<plan::Placement>(&outcome);
  return placement != nullptr ? std::optional(std::move(*placement)) : std::nullopt;
}

Footprint Survey::FootprintOf(const plan::Placement& placement) const {
  Footprint footprint;
  for (std::size_t set = 0; set < demands.size(); ++set) {
    for (const std::size_t node : placement.nodes_by_set[set])
      footprint[NameOf(node)].Count(*demands[set], +1);
  }
  return footprint;
}

std::int64_t WorthOf(const NodeInfo& info, const Usage& claimed) {
  return WorthOfDevices(Checked(info.node).allocatable.Extended(), DevicesTaken(info, claimed));
}

}  // namespace muster
