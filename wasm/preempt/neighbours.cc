#include "preempt/neighbours.h"

#include <algorithm>

namespace muster {
namespace {

// A pod whose labels were not kept may have any.
bool MaySelect(const PodAffinityTerm& term, const Pod& pod) {
  return !pod.labels || Matches(term.selector, **pod.labels);
}

}  // namespace

Neighbours::Neighbours(const GroupKey& job, const Footprint& room, const HashSet<Symbol>& victims,
                       const Situation& situation)
    : job_(job), room_(room), situation_(situation) {
  for (const auto& [name, pod] : situation.cache.pods()) {
    if (!pod->TakenNode().empty() && !pod->IsLeaving() && !victims.contains(pod->ref.uid))
      staying_.push_back(pod);
  }
}

bool Neighbours::AreSelectedBy(const Job& job) const {
  const auto selects = [&](const PodAffinityTerm& term, auto&& matters) {
    return std::ranges::any_of(staying_, [&](const Pod* pod) {
      return pod->ref.name.ns == job_.ns && MaySelect(term, *pod) && matters(*pod);
    });
  };
  const auto keeps_off = [&](const PodAffinityTerm& term) {
    return selects(term, [&](const Pod& pod) { return IsNearRoom(pod, term.topology_key); });
  };
  const auto draws_away = [&](const PodAffinityTerm& term) {
    return selects(term, [&](const Pod& pod) { return pod.membership.key != job_; });
  };
  return std::ranges::any_of(job.pod_sets, [&](const Job::PodSet& set) {
    const Constraints& rules = *set.kind.shape.constraints;
    return std::ranges::any_of(rules.apart_from_peers, keeps_off) ||
           std::ranges::any_of(rules.beside_peers, draws_away);
  });
}

bool Neighbours::Repel() const {
  const std::vector<const Pod*> members =
      situation_.groups.MembersOf(Checked(situation_.groups.FindGroup(job_)));
  return std::ranges::any_of(staying_, [&](const Pod* pod) {
    return std::ranges::any_of(pod->constraints().repelled, [&](const PodAffinityTerm& term) {
      const auto is_selected = [&](const Pod* member) { return MaySelect(term, *member); };
      return std::ranges::any_of(members, is_selected) && IsNearRoom(*pod, term.topology_key);
    });
  });
}

bool Neighbours::IsNearRoom(const Pod& pod, const Symbol& topology_key) const {
  const auto domain_of = [&](const Symbol& name) {
    const Node* node = situation_.cache.FindNode(name);
    return node != nullptr ? node->labels.Get(topology_key) : Symbol();
  };
  const Symbol own = domain_of(pod.TakenNode());
  return std::ranges::any_of(room_, [&](const auto& part) { return domain_of(part.first) == own; });
}

}  // namespace muster
