#include "preempt/allowances.h"

#include <algorithm>

namespace muster {

// A pod whose labels were not kept may be any budget's.
bool Allowances::Budget::Covers(const Pod& pod) const {
  return object->selector && (!pod.labels || Matches(*object->selector, **pod.labels));
}

// A budget's status trails our evictions, so the pods are counted too.
Allowances::Allowances(const Symbol& preemptors_queue, const Situation& situation)
    : preemptors_queue_(preemptors_queue), situation_(situation) {
  for (const auto& [name, object] : situation.cache.objects(ApiResource::kDisruptionBudgets)) {
    if (const auto* budget = std::get_if<DisruptionBudget>(&object))
      budgets_[name.ns].push_back({budget});
  }
  if (budgets_.empty()) return;
  struct Count {
    std::int32_t staying = 0;
    std::int32_t evicted = 0;
  };
  std::map<const Budget*, Count> counts;
  for (const auto& [name, pod] : situation.cache.pods()) {
    const auto* budgets = pod->bound() && !pod->finished() ? Find(budgets_, name.ns) : nullptr;
    if (budgets == nullptr) continue;
    for (const Budget& budget : *budgets) {
      if (!budget.Covers(*pod)) continue;
      if (!pod->IsLeaving()) ++counts[&budget].staying;
      else if (pod->is_chosen || pod->is_marked) ++counts[&budget].evicted;
    }
  }
  for (auto& [ns, budgets] : budgets_) {
    for (Budget& budget : budgets) {
      const auto [staying, evicted] = counts[&budget];
      budget.left =
          std::min(budget.object->allowed - evicted, staying - budget.object->desired_healthy);
    }
  }
}

bool Allowances::Admit(const Candidate& candidate) {
  std::vector<const Pod*> pods;
  Usage usage;
  for (const Pod* pod : candidate.pods) {
    if (admitted_.contains(pod->ref.uid)) continue;
    pods.push_back(pod);
    usage.Count(pod->demand(), +1);
  }
  if (pods.empty() || !AreWithinBudgets(pods)) return false;
  if (candidate.queue != preemptors_queue_ && !IsBorrowed(candidate.queue, usage)) return false;
  if (!candidate.is_whole && !IsSpare(*pods.front())) return false;

  taken_of_queue_[candidate.queue].Add(usage);
  auto* budgets = Find(budgets_, candidate.job.ns);
  for (const Pod* pod : pods) {
    admitted_.insert(pod->ref.uid);
    if (budgets == nullptr) continue;
    for (Budget& budget : *budgets) budget.left -= budget.Covers(*pod) ? 1 : 0;
  }
  return true;
}

// A queue that is guaranteed nothing has borrowed all that it uses.
bool Allowances::IsBorrowed(const Symbol& queue, const Usage& usage) const {
  const ResourceList& guaranteed = situation_.shares.Of(queue).queue.guaranteed;
  const Usage& running = situation_.accounts.TotalsOf(queue).by_use[Use::kRunning];
  const Usage* taken = Find(taken_of_queue_, queue);
  const auto is_above_guarantee = [&](const Symbol& resource) {
    const Amount left = running.Of(resource) - (taken != nullptr ? taken->Of(resource) : 0);
    return usage.Of(resource) > 0 && left - usage.Of(resource) >= guaranteed.Get(resource);
  };
  return guaranteed.empty() || std::ranges::any_of(situation_.shares.owned(), is_above_guarantee);
}

bool Allowances::IsSpare(const Pod& pod) const {
  const GroupKey& key = pod.membership.key;
  const Group& group = Checked(situation_.groups.FindGroup(key));
  const Minimum minimum = situation_.groups.MinimumOf(key, group);
  const Symbol& role = pod.membership.role->name;
  std::int32_t going = 1;
  std::int32_t going_of_role = 1;
  situation_.groups.EachMember(group, [&](const Pod& other) {
    if (StageOf(other) != Stage::kBound || !(other.is_chosen || admitted_.contains(other.ref.uid)))
      return;
    ++going;
    going_of_role += other.membership.role->name == role ? 1 : 0;
  });
  const auto of_role = std::ranges::find(minimum.roles, role, &RoleMinimum::role);
  return group.Running() - going >= minimum.count &&
         (of_role == minimum.roles.end() ||
          group.OfRole(role).Running() - going_of_role >= of_role->count);
}

bool Allowances::AreWithinBudgets(const std::vector<const Pod*>& pods) const {
  const auto* budgets = Find(budgets_, pods.front()->ref.name.ns);
  return budgets == nullptr || std::ranges::all_of(*budgets, [&](const Budget& budget) {
           const auto covered =
               std::ranges::count_if(pods, [&](const Pod* pod) { return budget.Covers(*pod); });
           return covered == 0 || covered <= budget.left;
         });
}

}  // namespace muster
