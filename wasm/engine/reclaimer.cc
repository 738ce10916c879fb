#include "engine/reclaimer.h"

#include <algorithm>

#include "base/check.h"
#include "base/jitter.h"

namespace muster {
namespace {

using enum DeviceClaim::Use;

// A refusal is retried too, since the right to write may be given later.
constexpr Backoff kFreeingBackoff{.first = kSecond, .factor = 2, .longest = 10 * kMinute};
// A claim that is reserved for its pod may belong to a bind call that is on its way.
constexpr Millis kWaitForBindCall = 5 * kSecond;

}  // namespace

void Reclaimer::OnPodChanged(const Pod* before, const Pod* after, Millis now) {
  if (claims_by_owner_.empty()) return;
  if (const auto* names = Find(claims_by_owner_, (after != nullptr ? after : before)->ref.uid)) {
    for (const ObjectName& name : *names) Review(name, now);
  }
}

void Reclaimer::OnClaimChanged(const DeviceClaim* before, const DeviceClaim* after, Millis now) {
  if (auto* names = before != nullptr ? Find(claims_by_owner_, before->owner) : nullptr) {
    names->erase(before->name);
    if (names->empty()) claims_by_owner_.erase(before->owner);
  }
  if (after != nullptr && !after->owner.empty()) claims_by_owner_[after->owner].insert(after->name);
  Review(Checked(after != nullptr ? after : before).name, now);
}

void Reclaimer::Review(const ObjectName& name, Millis now) {
  const DeviceClaim* claim = FindClaim(name);
  const bool is_idle = IdleOwnerOf(claim) != nullptr;
  if (const Task* task = Find(tasks_, name)) {
    if (task->in_flight) return;
    const bool is_outdated =
        claim == nullptr || (claim->use != kUnallocated && claim->version != task->version);
    if (is_outdated || !is_idle) due_.Clear(name);
    if (is_outdated || (!is_idle && !task->may_be_freed)) tasks_.erase(name);
  }
  if (!is_idle || due_.At(name) != kNever) return;
  Task& task = tasks_.try_emplace(name, claim->version).first->second;
  if (task.step == Step::kDone) return;
  task.step = Step::kCheckPod;
  due_.Set(name, claim->use == kOwner ? now + kWaitForBindCall : now);
}

// The pod is read first, because the watch may have yet to show a binding whose answer was lost, or
// that another replica sent.
std::optional<Reclaimer::Outgoing> Reclaimer::TakeNext(Millis now) {
  while (const auto name = due_.PopDue(now)) {
    const DeviceClaim* claim = FindClaim(*name);
    const Pod* pod = IdleOwnerOf(claim);
    if (pod == nullptr) continue;
    Task& task = Checked(Find(tasks_, *name));
    task.in_flight = true;
    if (task.step == Step::kCheckPod) return Outgoing{*name, PodReadRequest(pod->ref)};
    task.may_be_freed = true;
    return Outgoing{*name, DeallocationRequest(*claim)};
  }
  return std::nullopt;
}

void Reclaimer::OnResponse(const ObjectName& name, const Response& response, Millis now) {
  Task* task = Find(tasks_, name);
  if (task == nullptr) return;
  task->in_flight = false;
  const bool checked_pod = task->step == Step::kCheckPod;
  const auto pod = checked_pod ? response.ToPod() : std::nullopt;
  const bool is_settled = response.status == 404 || response.status == 409 ||
                          (checked_pod ? pod.has_value() : response.ok());
  if (!is_settled) {
    task->step = Step::kCheckPod;
    due_.Set(name, now + std::max(kFreeingBackoff.After(task->failures++),
                                  response.retry_after.value_or(0)));
  } else if (pod && !pod->bound() && cache_.FindPod(pod->ref.uid) != nullptr) {
    task->step = Step::kFree;
    due_.Set(name, now);
  } else {
    task->step = Step::kDone;
  }
  Review(name, now);
}

bool Reclaimer::MayHaveFreedDevicesOf(const Symbol& uid) const {
  const auto* names = tasks_.empty() ? nullptr : Find(claims_by_owner_, uid);
  return names != nullptr && std::ranges::any_of(*names, [&](const ObjectName& name) {
           const Task* task = Find(tasks_, name);
           const DeviceClaim& claim = Checked(FindClaim(name));
           return task != nullptr && task->may_be_freed &&
                  (claim.use == kUnallocated || claim.version == task->version);
         });
}

void Reclaimer::Restore(const State& state) {
  tasks_ = state.tasks;
  for (const auto& [name, at] : state.due) {
    if (tasks_.contains(name)) due_.Set(name, at);
  }
  for (const auto& [name, object] : cache_.objects(ApiResource::kDeviceClaims)) {
    const DeviceClaim* claim = FindClaim(name);
    if (claim != nullptr && !claim->owner.empty()) claims_by_owner_[claim->owner].insert(name);
  }
}

const DeviceClaim* Reclaimer::FindClaim(const ObjectName& name) const {
  return cache_.FindObject<DeviceClaim>(ApiResource::kDeviceClaims, name);
}

// A scheduler that has died leaves its reservation. Our refusal shows that the next one is not
// about to use it.
const Pod* Reclaimer::IdleOwnerOf(const DeviceClaim* claim) const {
  if (claim == nullptr || claim->version.empty() || claim->uid.empty()) return nullptr;
  const Pod* pod = cache_.FindPod(claim->owner);
  const bool waits = pod != nullptr && pod->ref.name.ns == claim->name.ns &&
                     !pod->membership.key.empty() && groups_.WaitsForUs(*pod) &&
                     pod->TakenNode().empty();
  return waits && (claim->use == kNobody || (claim->use == kOwner && IsAsleep(*pod))) ? pod
                                                                                      : nullptr;
}

}  // namespace muster
