#include "sim/model/pod_keeper.h"

#include <algorithm>
#include <ranges>

#include "base/check.h"
#include "sim/workloads/templates.h"

namespace muster::sim {
namespace {

// A cluster has other values for these than the model would choose, and they tell the pod's gang.
constexpr auto kIdentities =
    Names("jobset.sigs.k8s.io/jobset-uid", "jobset.sigs.k8s.io/restart-attempt",
          "leaderworkerset.sigs.k8s.io/group-key",
          "leaderworkerset.sigs.k8s.io/template-revision-hash", "scheduling.k8s.io/group-name");

void CopyIdentities(const Labels& from, Labels& to) {
  for (const std::string_view key : kIdentities) {
    if (const Symbol* value = from.Find(key); value != nullptr && to.Find(key) != nullptr)
      to.Set(Symbol(key), *value);
  }
}

}  // namespace

void PodKeeper::Set(PodSet set) {
  // What it has learnt from adopted pods holds until the template changes.
  if (set.revision == set_.revision) {
    set.owner = set_.owner;
    CopyIdentities(set_.pattern.meta.labels, set.pattern.meta.labels);
    CopyIdentities(set_.pattern.meta.annotations, set.pattern.meta.annotations);
  }
  set_ = std::move(set);
}

void PodKeeper::Adopt(const Pod& pod, bool is_current) {
  if (pod.meta.controller.name == set_.owner.name) set_.owner = pod.meta.controller;
  if (!pod.finished() && !pod.terminating()) {
    CopyIdentities(pod.meta.labels, set_.pattern.meta.labels);
    CopyIdentities(pod.meta.annotations, set_.pattern.meta.annotations);
  }
  Origin origin = origin_;
  origin.slot = SlotOf(pod);
  if (is_current) origin.revision = set_.revision;
  if (set_.ends && pod.phase == Phase::kSucceeded && done_.insert(origin.slot).second) ++succeeded_;
  server_.Update(pod.meta.name, [&](Pod& stored) { stored.origin = origin; });
}

void PodKeeper::CountSucceeded(std::int32_t at_least) {
  if (at_least <= succeeded_) return;
  origin_.unseen_successes += at_least - succeeded_;
  succeeded_ = at_least;
  for (const ObjectName& name : Pods())
    server_.Update(name, [&](Pod& pod) { pod.origin.unseen_successes = origin_.unseen_successes; });
}

// The one that the pod shows, if that is free.
std::int32_t PodKeeper::SlotOf(const Pod& pod) const {
  const std::string_view name = pod.meta.name.name;
  const Symbol index = pod.meta.labels.Get(kJobIndex);
  const auto shown = ParseInteger<std::int32_t>(
      set_.has_stable_names ? name.substr(name.rfind('-') + 1) : index.view());
  if (shown && *shown <= 2 * kMostPods && !members_.contains(*shown)) return *shown;
  return std::max({set_.first_slot, members_.empty() ? 0 : members_.rbegin()->first + 1,
                   done_.empty() ? 0 : *done_.rbegin() + 1});
}

bool PodKeeper::OnPod(Change change, const Pod& pod) {
  const std::int32_t slot = pod.origin.slot;
  if (change != Change::kDeleted && !pod.finished() && !pod.terminating()) {
    if (members_.emplace(slot, &pod).second) AddToTally(revisions_, pod.origin.revision, +1);
    if (pod.bound()) unready_.erase(slot);
    else unready_.insert(slot);
    return false;
  }
  const auto member = members_.find(slot);
  if (member == members_.end() || member->second != &pod) return false;
  members_.erase(member);
  unready_.erase(slot);
  AddToTally(revisions_, pod.origin.revision, -1);
  if (!set_.ends || pod.phase != Phase::kSucceeded) return true;
  done_.insert(slot);
  ++succeeded_;
  return false;
}

std::int64_t PodKeeper::Wanted() const {
  if (set_.completions) return std::clamp(*set_.completions - succeeded_, 0, set_.replicas);
  return succeeded_ == 0 ? set_.replicas : live();
}

std::int64_t PodKeeper::Outdated() const {
  const std::int32_t* current = Find(revisions_, set_.revision);
  return !set_.rollout ? 0 : live() - (current != nullptr ? *current : 0);
}

std::int64_t PodKeeper::Missing() const {
  const std::int64_t staying = set_.has_stable_names ? live() : live() - Outdated();
  return std::max<std::int64_t>(Wanted() - staying, 0);
}

std::string PodKeeper::WhyMissing() const {
  if (unready_.empty()) return "not created while another pod has the name";
  const Symbol& awaited = members_.at(*unready_.begin())->meta.name.name;
  return Concat(Outdated() > 0 ? "the rollout goes on once " : "not created until ", awaited,
                " runs");
}

std::vector<ObjectName> PodKeeper::Pods() const {
  std::vector<ObjectName> names;
  names.reserve(members_.size());
  for (const auto& [slot, pod] : members_) names.push_back(pod->meta.name);
  return names;
}

std::vector<const Pod*> PodKeeper::InOrderOfDeletion(bool only_outdated) const {
  std::vector<const Pod*> pods;
  for (const bool bound : {false, true}) {
    for (const auto& [slot, pod] : members_ | std::views::reverse) {
      if (pod->bound() == bound && !(only_outdated && pod->origin.revision == set_.revision))
        pods.push_back(pod);
    }
  }
  return pods;
}

void PodKeeper::Reconcile() {
  ScaleDown();
  if (set_.rollout && Outdated() > 0) RollOut(*set_.rollout);
  ScaleUp();
}

void PodKeeper::DeletePods() {
  for (const ObjectName& name : Pods()) server_.DeletePod(name);
}

void PodKeeper::ScaleDown() {
  const auto delete_pod = [&](const Pod* pod) { server_.DeletePod(ObjectName(pod->meta.name)); };
  if (set_.has_stable_names) {
    while (live() > 0 && members_.rbegin()->first >= set_.first_slot + set_.replicas)
      delete_pod(members_.rbegin()->second);
    while (live() > 0 && members_.begin()->first < set_.first_slot)
      delete_pod(members_.begin()->second);
    return;
  }
  if (live() - Outdated() <= Wanted()) return;
  for (const Pod* pod : InOrderOfDeletion(/*only_outdated=*/false)) {
    const bool counts = !set_.rollout || pod->origin.revision == set_.revision;
    if (counts && live() - Outdated() > Wanted()) delete_pod(pod);
  }
}

// New pods that do not run yet use up what may be unavailable. A StatefulSet that goes in order
// changes nothing while a pod is not ready.
void PodKeeper::RollOut(const Rollout& rollout) {
  const std::vector<const Pod*> outdated = InOrderOfDeletion(/*only_outdated=*/true);
  const std::int64_t unready_new =
      std::ssize(unready_) - std::ranges::count(outdated, false, &Pod::bound);
  if (set_.order == PodSet::Order::kOneByOne && ready() < set_.replicas) return;
  for (const Pod* pod : outdated) {
    if (live() - unready_new <= set_.replicas - rollout.unavailable) return;
    server_.DeletePod(ObjectName(pod->meta.name));
  }
}

void PodKeeper::ScaleUp() {
  const std::int64_t most = Wanted() + (Outdated() > 0 ? Checked(set_.rollout).surge : 0);
  for (std::int32_t slot = set_.first_slot; Missing() > 0 && live() < most; ++slot) {
    if (set_.has_stable_names && slot >= set_.first_slot + set_.replicas) return;
    const bool is_taken = members_.contains(slot) || done_.contains(slot) || Create(slot);
    const bool holds_up = set_.order == PodSet::Order::kOneByOne ||
                          (set_.order == PodSet::Order::kFirstAlone && slot == set_.first_slot);
    if (holds_up && (!is_taken || unready_.contains(slot))) return;
  }
}

// Returns false if the slot's name is still in use.
bool PodKeeper::Create(std::int32_t slot) {
  constexpr std::size_t kLongestPrefix = 240;
  std::string_view prefix = set_.prefix.view().substr(0, kLongestPrefix);
  if (prefix.ends_with('.')) prefix.remove_suffix(1);
  Pod pod = set_.pattern;
  Metadata& meta = pod.meta;
  do {
    meta.name = {ns_, Symbol(Concat(prefix, "-", set_.has_stable_names ? slot : next_number_++))};
  } while (!set_.has_stable_names && server_.pods().contains(meta.name));
  if (set_.mark) set_.mark(meta, slot);
  if (const Pod* namesake = Find(server_.pods(), meta.name)) {
    if (!namesake->finished()) return false;
    server_.DeletePod(meta.name);
  }
  meta.controller = set_.owner;
  meta.deleted = 0;
  if (set_.IsJob()) meta.labels.Set(Symbol("batch.kubernetes.io/controller-uid"), set_.owner.uid);
  pod.origin = origin_;
  pod.origin.revision = set_.revision;
  pod.origin.slot = slot;
  server_.Create(std::move(pod));
  has_created_ = true;
  return true;
}

}  // namespace muster::sim
