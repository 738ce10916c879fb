#include "preempt/victims.h"

#include <algorithm>

#include "preempt/allowances.h"
#include "preempt/neighbours.h"
#include "preempt/trial.h"

namespace muster {
namespace {

// For putting victims back by other placements, in each order.
constexpr std::int64_t kStepsOfTrial = 300'000;

// Whether the planner's "yes" is more than a hope.
bool IsAllChecked(const GroupKey& job, const Situation& situation) {
  bool is_checked = true;
  situation.groups.EachMember(Checked(situation.groups.FindGroup(job)), [&](const Pod& pod) {
    if (!situation.groups.WaitsForUs(pod)) return;
    const auto is_bound = [&](const Symbol& name) {
      const auto* claim = situation.cache.FindObject<VolumeClaim>(ApiResource::kVolumeClaims,
                                                                  {pod.ref.name.ns, name});
      return claim != nullptr && !claim->volume.empty();
    };
    is_checked = is_checked && !pod.demand().claims_devices && !pod.volume_claims->has_disk &&
                 !pod.constraints().has_unchecked_rules &&
                 std::ranges::all_of(pod.volume_claims->names, is_bound);
  });
  return is_checked;
}

// Other preemptors of the queue have been promised their part, and their caps hold for all.
Trial::Quota QuotaOf(const Ask& ask, const Reservations::Duty& duty, const Shares& shares) {
  Trial::Quota quota{ask.queue, shares.CapOf(ask.queue, ask.is_protected),
                     duty.SpokenFor(ask.queue, shares), ask.least.request};
  for (const Reservation* other : duty.owed_to) {
    if (other->queue != ask.queue) continue;
    other->cap.Each([&](std::string_view resource, Amount most) {
      quota.cap.Set(resource, std::min(most, quota.cap.Find(resource).value_or(most)));
    });
  }
  return quota;
}

class Chooser {
 public:
  Chooser(const JobQueue::Entry& preemptor, Survey survey, Trial::Quota quota,
          const Situation& situation)
      : preemptor_(preemptor),
        situation_(situation),
        survey_(std::move(survey)),
        quota_(std::move(quota)) {
    for (std::size_t node = 0; node < survey_.nodes.size(); ++node)
      indexes_[survey_.NameOf(node)] = node;
    for (const auto& [name, pod] : situation.cache.pods()) {
      if (pod->IsLeaving() && !pod->TakenNode().empty()) CountAsGone(*pod);
    }
  }

  Victims Run(const SparedUntil& spared_until, std::int64_t& steps) {
    const bool is_within_guarantee =
        situation_.shares.IsWithinGuarantee(quota_.queue, quota_.used, quota_.request);
    const Candidates candidates =
        CandidatesFor(preemptor_, is_within_guarantee, situation_, spared_until);
    steps -= std::ssize(situation_.cache.pods());
    retry_at_ = std::min({retry_at_, candidates.more_at, candidates.overrun_at});

    const Allowances untouched(quota_.queue, situation_);
    std::optional<Trial::Outcome> best;
    bool is_restricted = candidates.more_at != kNever;
    for (Order& order : OrdersFor(candidates.all, survey_, indexes_)) {
      Allowances allowances = untouched;
      Order allowed;
      std::ranges::copy_if(order, std::back_inserter(allowed),
                           [&](const Candidate* each) { return allowances.Admit(*each); });
      is_restricted = is_restricted || allowed.size() < order.size();
      std::int64_t left = kStepsOfTrial;
      auto outcome = Trial(survey_, indexes_, quota_).Run(allowed, left);
      steps -= kStepsOfTrial - left;
      if (outcome && (!best || outcome->IsCheaperThan(*best))) best = std::move(outcome);
    }
    if (best) return Conclude(*best);
    return Nobody(is_restricted
                      ? "too many jobs are spared by their minimum run time, a disruption "
                        "budget or their queue's guarantee, or cannot be deleted"
                      : "the jobs that it may evict would not make room");
  }

 private:
  void CountAsGone(const Pod& pod) {
    if (pod.terminating) {
      const Millis given_up_at = pod.gone_by + kLongestWaitForVictim;
      if (given_up_at <= situation_.now) return;
      retry_at_ = std::min(retry_at_, given_up_at);
    }
    leaving_.push_back(&pod);
    if (const std::size_t* node = Find(indexes_, pod.TakenNode()))
      survey_.Free(*node, pod.demand(), +1);
    if (situation_.accounts.QueueOf(pod.ref.uid) == quota_.queue)
      quota_.used.Count(pod.demand(), -1);
  }

  Victims Conclude(Trial::Outcome& outcome) const {
    HashSet<Symbol> uids;
    for (const Candidate* candidate : outcome.victims) {
      for (const Pod* pod : candidate->pods) uids.insert(pod->ref.uid);
    }
    if (uids.empty()) return Nobody("");
    const Neighbours neighbours(preemptor_.turn.job, outcome.room, uids, situation_);
    if (neighbours.AreSelectedBy(*preemptor_.ask->least.job))
      return Nobody("its pod affinity or anti-affinity also selects pods of other jobs");
    if (neighbours.Repel()) return Nobody("the anti-affinity of a pod that would stay selects it");

    Victims victims{.preemption = {std::move(outcome.room), {uids.begin(), uids.end()}}};
    std::vector<Symbol>& awaited = victims.preemption.awaited;
    std::ranges::sort(awaited);
    for (const Symbol& uid : awaited) victims.pods.push_back(situation_.cache.FindPod(uid));
    for (const Pod* pod : leaving_) {
      if (victims.preemption.room.contains(pod->TakenNode())) awaited.push_back(pod->ref.uid);
    }
    std::ranges::sort(awaited);
    return victims;
  }

  [[nodiscard]] Victims Nobody(std::string_view why) const {
    return {.preemption = {.why_not = Symbol(why), .retry_at = retry_at_}};
  }

  const JobQueue::Entry& preemptor_;
  const Situation& situation_;
  Survey survey_;
  Trial::Quota quota_;
  NodeIndexes indexes_;
  std::vector<const Pod*> leaving_;
  Millis retry_at_ = kNever;
};

}  // namespace

Victims ChooseVictims(const JobQueue::Entry& preemptor, const Reservations::Duty& duty,
                      const Situation& situation, const Restraints& restraints,
                      std::int64_t& steps) {
  if (!restraints.knows_budgets)
    return {.preemption = {.why_not = Symbol("Muster cannot read the disruption budgets")}};
  if (!IsAllChecked(preemptor.turn.job, situation)) {
    return {.preemption = {.why_not = Symbol("Muster cannot check its device claims, its unbound "
                                             "volumes or its rules about other pods")}};
  }
  auto survey =
      situation.planner.SurveyOf(*preemptor.ask->least.job, situation.room, situation.now, steps);
  if (!survey) return {};
  for (const Reservation* reservation : duty.owed_to) survey->Keep(reservation->room, +1);
  return Chooser(preemptor, std::move(*survey), QuotaOf(*preemptor.ask, duty, situation.shares),
                 situation)
      .Run(restraints.spared_until, steps);
}

}  // namespace muster
