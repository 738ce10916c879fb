#include "engine/evictions.h"

#include <algorithm>

#include "calls/retry_policy.h"
#include "queue/prospects.h"

namespace muster {
namespace {

using News = protocol::JobNews::Event;
using enum Evictions::Step;

constexpr Backoff kRetryBackoff{.first = 200, .factor = 2, .longest = 30 * kSecond};
constexpr std::int32_t kDryRuns = 5;
constexpr Millis kSparedFor = kMinute;

// The name is gone, or has another UID.
bool IsGone(const Response& response) { return response.status == 404 || response.status == 409; }

}  // namespace

void Evictions::Begin(const Lineup::Eviction& chosen) {
  Eviction eviction{chosen.preemptor};
  for (const Pod* pod : chosen.victims) eviction.victims.insert(pod->ref.uid);
  Add(std::move(eviction));
}

void Evictions::Add(Eviction eviction) {
  const Symbol first = *eviction.victims.begin();
  for (const Symbol& uid : eviction.victims) {
    first_victims_[uid] = first;
    parts_.cache.NoteVictim(uid, true);
  }
  Eviction& stored = state_.evictions[first] = std::move(eviction);
  Take(stored.step, stored);
}

void Evictions::Review(const Symbol& uid) {
  if (first_victims_.empty() && !parts_.config.gangs.Preempts()) return;
  const Pod* pod = RunningPod(uid);
  Eviction* eviction = EvictionOf(uid);
  if (eviction == nullptr) {
    if (pod != nullptr && pod->is_marked && !pod->is_chosen && parts_.groups.IsOurs(*pod))
      state_.strays.insert(uid);
    else state_.strays.erase(uid);
    return;
  }
  if (!eviction->pending.contains(uid)) return;
  if (pod == nullptr) return Pass(*eviction, uid);
  const PodCalls* calls = parts_.calls.FindCalls(uid);
  if (eviction->step != kMark || (calls != nullptr && !calls->idle())) return;
  if (WillShowMark(*pod) || eviction->preemptor.name.empty()) Pass(*eviction, uid);
  else Refuse(*eviction, *pod, "its condition DisruptionTarget could not be written");
}

// A gang that cannot run without its marked members was being evicted whole.
void Evictions::AdoptStrays() {
  Eviction eviction{.step = kMark};
  std::set<GroupKey> groups;
  for (const Symbol& uid : std::exchange(state_.strays, {})) {
    const Pod* pod = RunningPod(uid);
    if (pod == nullptr || pod->is_chosen || !WillShowMark(*pod) || !parts_.config.gangs.Preempts())
      continue;
    eviction.victims.insert(uid);
    if (!pod->membership.key.empty()) groups.insert(pod->membership.key);
  }
  for (const GroupKey& key : groups) {
    const Group& group = Checked(parts_.groups.FindGroup(key));
    const Minimum minimum = parts_.groups.MinimumOf(key, group);
    if (minimum.problem.empty() && IsComplete(group, minimum)) continue;
    parts_.groups.EachMember(group, [&](const Pod& pod) {
      if (StageOf(pod) == Stage::kBound && !pod.is_chosen && parts_.groups.IsOurs(pod))
        eviction.victims.insert(pod.ref.uid);
    });
  }
  if (!eviction.victims.empty()) Add(std::move(eviction));
}

void Evictions::CancelAll() {
  while (!state_.evictions.empty()) {
    const Eviction eviction = Extract(state_.evictions.begin()->second);
    parts_.gangs.lineup().CallOffPreemption(eviction.preemptor);
    for (const Symbol& uid : eviction.victims) {
      parts_.cache.NoteVictim(uid, false);
      Review(uid);
    }
  }
}

std::optional<Evictions::Outgoing> Evictions::TakeNext() {
  const auto uid = due_.PopDue(parts_.now);
  if (!uid) return std::nullopt;
  const bool is_dry_run = Checked(EvictionOf(*uid)).step == kTry;
  return Outgoing{*uid, is_dry_run,
                  DeletionRequest(Checked(parts_.cache.FindPod(*uid)).ref, is_dry_run)};
}

void Evictions::OnResponse(const Symbol& uid, bool was_dry_run, const Response& response) {
  Eviction* eviction = EvictionOf(uid);
  std::int32_t* failures = eviction != nullptr ? Find(eviction->pending, uid) : nullptr;
  if (failures == nullptr || eviction->step != (was_dry_run ? kTry : kDelete)) return;
  const Pod* pod = RunningPod(uid);
  if (response.ok()) state_.lacks_right = false;
  if (response.ok() || IsGone(response) || pod == nullptr) return Pass(*eviction, uid);
  if (was_dry_run && (!IsTransient(response) || *failures + 1 >= kDryRuns))
    return Refuse(*eviction, *pod, response.Explanation());

  if (!was_dry_run && *failures == (IsTransient(response) ? kDryRuns : 0)) {
    parts_.gangs.lineup().journal().Add(
        {News::kEvictionRefused, pod->ShownJob(), eviction->preemptor.Shown(),
         Concat("has the pod ", pod->ref.name.name,
                " left to delete, which is tried again: ", response.Explanation())});
  }
  due_.Set(uid, parts_.now + response.retry_after.value_or(kRetryBackoff.After(*failures)));
  ++*failures;
}

void Evictions::Take(Step step, Eviction& eviction) {
  const GroupKey& preemptor = eviction.preemptor;
  const Reservation* kept = parts_.gangs.lineup().dispatcher().reservations().Of(preemptor);
  const bool will_help = kept != nullptr && kept->is_firm && !kept->AwaitsSparedPod(parts_.cache);
  if (!preemptor.name.empty() && !will_help) return CallOff(eviction);

  eviction.step = step;
  if (step == kDelete) Announce(eviction);
  for (const Symbol& uid : eviction.victims) {
    const Pod* pod = RunningPod(uid);
    if (pod == nullptr || (step == kMark && WillShowMark(*pod))) continue;
    eviction.pending[uid] = 0;
    if (step != kMark) due_.Set(uid, parts_.now);
    else
      Patch(*pod, "True",
            Concat(kVictimMark, " to accommodate ",
                   preemptor.name.empty()
                       ? "another job"
                       : NameFor(pod->ref.name.ns, preemptor, parts_.config.gangs.queue)));
  }
  Pass(eviction, {});
}

void Evictions::Pass(Eviction& eviction, const Symbol& uid) {
  eviction.pending.erase(uid);
  due_.Clear(uid);
  if (!eviction.pending.empty()) return;
  if (eviction.step == kDelete) Extract(eviction);
  else Take(eviction.step == kTry ? kMark : kDelete, eviction);
}

void Evictions::Refuse(Eviction& eviction, const Pod& victim, std::string_view why) {
  // The server's words for a role that lacks the verb, as against a webhook's or a policy's
  // refusal.
  const bool lacks_right = why.contains("cannot delete resource");
  std::erase_if(state_.spared, [&](const auto& entry) { return entry.second <= parts_.now; });
  state_.spared[lacks_right ? GroupKey{victim.ref.name.ns} : victim.ShownJob()] =
      parts_.now + kSparedFor;
  if (!lacks_right || !std::exchange(state_.lacks_right, true)) {
    parts_.gangs.lineup().journal().Add(
        {News::kEvictionRefused, victim.ShownJob(), eviction.preemptor.Shown(),
         Concat("cannot be evicted for ", eviction.preemptor.DisplayName(), ": ", why)});
  }
  CallOff(eviction);
}

void Evictions::CallOff(const Eviction& eviction) {
  const Eviction ended = Extract(eviction);
  parts_.gangs.lineup().CallOffPreemption(ended.preemptor);
  for (const Symbol& uid : ended.victims) {
    parts_.cache.NoteVictim(uid, false);
    const Pod* pod = RunningPod(uid);
    if (pod != nullptr && ended.step == kMark)
      Patch(*pod, "False", "muster.sched: the preemption was called off");
  }
}

Evictions::Eviction Evictions::Extract(const Eviction& eviction) {
  for (const Symbol& uid : eviction.victims) {
    first_victims_.erase(uid);
    due_.Clear(uid);
  }
  return std::move(state_.evictions.extract(*eviction.victims.begin()).mapped());
}

// As kube-scheduler writes it, so that a Job's podFailurePolicy can ignore the eviction.
void Evictions::Patch(const Pod& pod, std::string_view status, std::string_view message) {
  const StatusPatch patch{.conditions = {{.type = Symbol(kDisruptionTarget),
                                          .status = Symbol(status),
                                          .reason = Symbol("PreemptionByScheduler"),
                                          .message = Symbol(message)}},
                          .is_urgent = true};
  parts_.calls.AddPatch(pod.ref, {Caller::kModule, Symbol("muster")}, patch, parts_.now);
}

void Evictions::Announce(const Eviction& eviction) {
  const QueueSettings& settings = parts_.config.gangs.queue;
  Journal& journal = parts_.gangs.lineup().journal();
  const GroupKey& preemptor = eviction.preemptor;
  std::map<GroupKey, std::vector<const Pod*>> by_job;
  for (const Symbol& uid : eviction.victims) {
    if (const Pod* pod = RunningPod(uid)) by_job[pod->ShownJob()].push_back(pod);
  }
  std::vector<GroupKey> jobs;
  for (const auto& [job, pods] : by_job) {
    const auto words = [&](const std::string& name) {
      return Concat(
          "loses ", CountOf(std::ssize(pods), "pod"),
          preemptor.name.empty() ? " to a preemption that had begun" : " to make room for " + name);
    };
    journal.Add({News::kEvicted, job, preemptor.Shown(), words(preemptor.DisplayName())});
    parts_.events.Post(pods, /*is_warning=*/false, "Preempted",
                       words(NameFor(job.ns, preemptor, settings)), parts_.now);
    jobs.push_back(job);
  }
  const Group* group = parts_.groups.FindGroup(preemptor);
  if (group == nullptr || jobs.empty()) return;
  journal.Add(
      {News::kPreempting, preemptor.Shown(), {}, Concat("preempts ", NamesFor({}, jobs, {}))});
  parts_.events.Post(parts_.groups.MembersOf(*group), /*is_warning=*/false, "Preempting",
                     Concat("preempts ", NamesFor(preemptor.ns, jobs, settings)), parts_.now);
}

Millis Evictions::SparedUntil(const GroupKey& job) const {
  const auto until = [&](const GroupKey& key) {
    const Millis* time = Find(state_.spared, key);
    return time != nullptr ? *time : 0;
  };
  return std::max(until(job), until({job.ns}));
}

Evictions::Eviction* Evictions::EvictionOf(const Symbol& uid) {
  const Symbol* first = Find(first_victims_, uid);
  return first != nullptr ? Find(state_.evictions, *first) : nullptr;
}

bool Evictions::WillShowMark(const Pod& pod) const {
  return std::ranges::any_of(parts_.calls.ExpectedStatus(pod, parts_.now).conditions, MarksVictim);
}

const Pod* Evictions::RunningPod(const Symbol& uid) const {
  const Pod* pod = parts_.cache.FindPod(uid);
  return pod != nullptr && pod->bound() && !pod->finished() && !pod->terminating ? pod : nullptr;
}

Evictions::State Evictions::Save() const {
  State state = state_;
  state.due = due_.all();
  return state;
}

Status Evictions::Restore(State state) {
  state_ = std::move(state);
  for (const auto& [first, eviction] : state_.evictions) {
    const auto is_own = [&](const Symbol& uid) {
      return first_victims_.try_emplace(uid, first).second;
    };
    if (eviction.victims.empty() || *eviction.victims.begin() != first ||
        !std::ranges::all_of(eviction.victims, is_own))
      return Inconsistent("the eviction of ", Quote(first), " does not have victims of its own");
    for (const auto& [uid, failures] : eviction.pending) {
      if (!eviction.victims.contains(uid) || RunningPod(uid) == nullptr)
        return Inconsistent("the eviction of ", Quote(first), " waits for a pod that is no victim");
      if (const Millis* at = Find(state_.due, uid); at != nullptr && eviction.step != kMark)
        due_.Set(uid, *at);
    }
  }
  state_.due.clear();
  return {};
}

}  // namespace muster
