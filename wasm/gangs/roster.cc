#include "gangs/roster.h"

#include <algorithm>
#include <limits>
#include <map>
#include <ranges>
#include <utility>

#include "base/check.h"
#include "base/natural_order.h"
#include "gangs/gang_rule.h"

namespace muster {
namespace {

bool RanksLower(const Pod* one, const Pod* other) {
  if (one->rank != other->rank) return one->rank < other->rank;
  return IsNaturallyLess(one->ref.name.name, other->ref.name.name);
}

// Members that wait for another scheduler are taken to find their nodes.
std::int32_t StillNeeded(std::int32_t minimum, const Headcount& heads) {
  return minimum - (heads.Schedulable() - heads.waiting);
}

// Where every waiting member must start, roles make no difference.
std::map<Symbol, std::int32_t> NeedsOfRoles(const Group& group, const Minimum& minimum) {
  std::map<Symbol, std::int32_t> needs;
  if (StillNeeded(minimum.count, group) >= group.waiting) return needs;
  for (const auto& [role, count] : minimum.roles) {
    if (const std::int32_t need = StillNeeded(count, group.OfRole(role)); need > 0)
      needs[role] = need;
  }
  return needs;
}

struct SetKey {
  MemberKind kind;
  Symbol role;  // Empty unless the plan must have members of it.

  [[nodiscard]] std::uint32_t hash() const { return HashAll(kind, role); }
  bool operator==(const SetKey&) const = default;
};

// Enough to know that their keys are equal.
bool AreTwins(const Pod& one, const Pod& other) {
  return one.shape == other.shape && one.volume_claims == other.volume_claims &&
         one.membership.role == other.membership.role;
}

// Members that all require affinity to one another by one label have asked for that topology.
Symbol SharedAffinity(const Job& job) {
  if (job.pod_sets.empty()) return {};
  for (const PodAffinityTerm& term : job.pod_sets.front().kind.shape.constraints->beside_peers) {
    const auto has_it = [&](const Job::PodSet& set) {
      return std::ranges::count(set.kind.shape.constraints->beside_peers, term) != 0;
    };
    if (std::ranges::all_of(job.pod_sets, has_it)) return term.topology_key;
  }
  return {};
}

}  // namespace

MemberKind KindOf(const Pod& pod, const Cache& cache, std::span<const Exclusion> exclusions) {
  const auto exclusion =
      std::ranges::find_if(exclusions, [&](const Exclusion& each) { return each.AppliesTo(pod); });
  return {pod.shape, exclusion != exclusions.end() ? exclusion->nodes : Interned<NodeSet>(),
          Interned(VolumeReachOf(pod, cache))};
}

Roster RosterOf(const Cache& cache, const GroupManager& groups, const GroupKey& key,
                const std::vector<Exclusion>& exclusions) {
  const Group& group = Checked(groups.FindGroup(key));
  const Minimum minimum = groups.MinimumOf(key, group);
  std::vector<const Pod*> waiting;
  HashSet<Symbol> nodes_in_use;
  groups.EachMember(group, [&](const Pod& pod) {
    if (group.lineages.IsOutdated(pod.membership, pod.created)) return;
    const Stage stage = StageOf(pod);
    if (stage == Stage::kAssumed || stage == Stage::kBound) nodes_in_use.insert(pod.OccupiedNode());
    if (groups.WaitsForUs(pod)) waiting.push_back(&pod);
  });
  // Operators create them in that order.
  if (!std::ranges::is_sorted(waiting, RanksLower)) std::ranges::sort(waiting, RanksLower);

  Roster roster;
  Job& job = roster.job;
  auto needs = NeedsOfRoles(group, minimum);
  HashMap<SetKey, std::size_t> set_of;
  std::size_t set = 0;
  const Pod* previous = nullptr;
  for (const Pod* pod : waiting) {
    const Symbol& role = pod->membership.role->name;
    std::int32_t* need = Find(needs, role);
    if (const Pod* other = std::exchange(previous, pod);
        other == nullptr || !AreTwins(*pod, *other)) {
      const auto [entry, is_new] =
          set_of.try_emplace({KindOf(*pod, cache, exclusions), need != nullptr ? role : Symbol()},
                             job.pod_sets.size());
      set = entry->second;
      if (is_new) job.pod_sets.push_back({entry->first.kind});
      roster.members.resize(job.pod_sets.size());
    }
    ++job.pod_sets[set].count;
    // Of a role whose members differ, those that rank first must start.
    if (need != nullptr && (*need)-- > 0) ++job.pod_sets[set].at_least;
    roster.members[set].push_back(pod);
  }
  job.needed = std::max(StillNeeded(minimum.count, group), 1);
  job.required_topology =
      minimum.topology.required.empty() ? SharedAffinity(job) : minimum.topology.required;
  job.preferred_topology = minimum.topology.preferred;
  job.nodes_in_use.names = Sorted(nodes_in_use);
  return roster;
}

Ask AskOf(const Roster& roster, const Accounts& accounts) {
  Ask ask = Ask::For(roster.job);
  ask.may_preempt = true;
  const QueueTerms* previous = nullptr;
  for (const Pod* pod : roster.members | std::views::join) {
    if (std::exchange(previous, &*pod->terms) == &*pod->terms) continue;
    auto [queue, problem] = accounts.Assign(*pod);
    if (ask.queue.empty()) ask.queue = queue;
    if (problem.empty() && queue != ask.queue)
      problem = Concat("members disagree on the queue: ", Quote(ask.queue), " and ", Quote(queue));
    if (ask.problem.empty()) ask.problem = Symbol(problem);
    ask.is_protected = ask.is_protected || pod->terms->is_protected;
    ask.may_preempt = ask.may_preempt && !pod->terms->never_preempts;
  }
  return ask;
}

Turn TurnOf(const GroupManager& groups, const GroupKey& key, Millis since) {
  const Group& group = Checked(groups.FindGroup(key));
  Turn turn{.is_split = IsSplit(group, groups.MinimumOf(key, group)),
            .priority = std::numeric_limits<std::int32_t>::min(),
            .created = kNever,
            .since = since,
            .job = key,
            .run_time = group.RunTime()};
  groups.EachMember(group, [&](const Pod& pod) {
    if (!IsLive(StageOf(pod)) || group.lineages.IsOutdated(pod.membership, pod.created)) return;
    turn.priority = std::max(turn.priority, pod.priority);
    turn.created = std::min(turn.created, pod.created);
  });
  return turn;
}

}  // namespace muster
