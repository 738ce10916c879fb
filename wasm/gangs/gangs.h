#pragma once

#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "base/deadlines.h"
#include "base/indexed_map.h"
#include "gangs/gang_rule.h"
#include "gangs/lineup.h"
#include "gangs/report.h"
#include "gangs/rivalry.h"
#include "gangs/roster.h"
#include "gangs/settings.h"
#include "gangs/steering.h"

namespace muster {

// Takes each gang through its states. gangs.cc has their life cycle, plans.cc what becomes of a
// plan, direct.cc which plans need no scheduler, answers.cc what the scheduler is told, and
// outlook.cc what their users are.
class Gangs {
 public:
  // A held member's fate: it is bound, unless it is refused.
  struct Release {
    Symbol uid;
    std::optional<Refusal> refusal;
  };
  struct Admission {
    std::optional<Refusal> refusal;
    std::optional<std::vector<Symbol>> nodes;  // Those of the offer that remain. Nothing for all.
  };
  struct State {
    std::map<GroupKey, Gang> gangs;
    std::map<Symbol, Symbol> claims;  // Nodes, by UID.
    Lineup::State lineup;
    std::map<GroupKey, Millis> requeues;
    // The gangs whose back-off a better node, or a pod that leaves, has yet to shorten.
    std::set<GroupKey> awaiting_node;
    std::set<GroupKey> awaiting_departure;
    std::optional<Millis> last_offer;
    Millis lull = 0;
  };

  Gangs(const Cache& cache, GroupManager& groups, const LoadTracker& load,
        const GangSettings& settings);

  // The scheduler's questions. The answers about a pod that the cache lacks change nothing.
  Admission Admit(const Pod& pod, std::optional<Offer> offer, Millis now);
  // Whether the pod may be held or bound on the node. Call it once IsUndecided no longer holds.
  std::optional<Refusal> Accept(const Pod& pod, const Symbol& node, Millis now);
  [[nodiscard]] bool IsUndecided(const Pod& pod) const;
  // Why a member of this group, if it has no claim, may not be tried now.
  [[nodiscard]] std::optional<Refusal> WhyNotNow(const GroupKey& key) const;
  // The host passes offers on, and so can keep other pods off the room that a split gang needs.
  void NoteOffer(Millis now);
  // Whenever a pod ends, the scheduler tries all that wait, and writes an Event for each. It is
  // taken to be at that until this time.
  [[nodiscard]] Millis lull() const { return lull_; }

  // The member must be accepted and assumed. It leaves with a Release, or through Drop.
  void Hold(const GroupKey& key, const Symbol& uid, Millis now);
  void Drop(const GroupKey& key, const Symbol& uid);
  void NoteHangUp(const GroupKey& key, Millis after);
  std::vector<Release> TakeReleases() { return std::exchange(releases_, {}); }

  // After the groups have heard of the change.
  void OnPodChanged(const Pod* before, const Pod* after, Millis now);
  void OnNodeChanged(const Node* before, const Node* after);
  void OnVolumesChanged(const Pod& pod);
  void OnGroupObjectChanged(const GroupObject* before, const GroupObject* after);
  // Those by which plans are made.
  void OnSettingsChanged();

  // Applies the rule to a group that has changed.
  void Review(const GroupChange& change, Millis now);
  // Call it once no group awaits its review.
  void SettleRivalries(Millis now);
  void RunDue(Millis now);
  [[nodiscard]] Millis NextDue() const { return timers_.Next(); }

  // Plans the waiting jobs in turn, for a bounded time. No group may await its review.
  void PlanDue(Millis now, const Restraints& restraints);

  // A member that may be bound on the planner's word alone, as may the rest of its plan.
  struct DirectBinding {
    PodRef pod;
    Symbol node;
  };
  std::vector<DirectBinding> TakeDirectBindings();

  // Members of one gang that the scheduler should now try again.
  struct Requeue {
    std::vector<const Pod*> pods;
    bool is_urgent;  // Room is kept for them meanwhile.
    bool nominates;  // Each for the node of its claim.
  };
  std::optional<Requeue> PopRequeue(Millis now);
  [[nodiscard]] Millis NextRequeue() const { return requeues_.Next(); }
  // The UIDs of the members that have lost a claim for which they may have been nominated.
  std::vector<Symbol> TakeFormerNominees() { return std::exchange(former_nominees_, {}); }

  [[nodiscard]] const Gang& StateOf(const GroupKey& key) const;
  [[nodiscard]] const Claims& claims() const { return claims_; }
  [[nodiscard]] auto& lineup(this auto& self) { return self.lineup_; }
  [[nodiscard]] const Planner& planner() const { return planner_; }
  // Nothing if there is nothing to say, or not yet.
  [[nodiscard]] std::optional<Report> ReportOn(const GroupKey& key, Figures figures) const;

  [[nodiscard]] State Save() const;
  // After the cache and the groups.
  Status Restore(const State& state);

 private:
  // Between the requeues of members that have a claim and do not come.
  static constexpr Backoff kRequeueBackoff{.first = 5 * kSecond, .factor = 2, .longest = kMinute};

  // gangs.cc
  void Apply(GangEvent event, const GroupKey& key, Gang& gang, Millis now);
  void Leave(const GroupKey& key, Gang& gang, Millis now);
  void ReviewAttempt(const GroupKey& key, Gang& gang, const Group& group, const Minimum& minimum,
                     Millis now);
  void ReviewRequeue(const GroupKey& key, Gang& gang, const Group& group, Millis now);
  void ReleaseHeld(Gang& gang, std::optional<Refusal> refusal);
  void NoteStart(const GroupKey& key, const Gang& gang, Millis now);
  void Expire(const GroupKey& key, Gang& gang, Progress progress, Millis now);
  void Rest(const GroupKey& key, Gang& gang, Millis pause, Millis now);
  void EndRest(const GroupKey& key, Gang& gang);
  void ShortenRests(std::set<GroupKey>& awaiting, Millis shortest);
  void ForgetFailures(const GroupKey& key, Gang& gang, Millis now);
  void Forget(const GroupKey& key, Millis now);
  void SetTimer(const GroupKey& key, const Gang& gang);
  [[nodiscard]] bool MayPreempt(const GroupKey& key, const Gang& gang) const;
  [[nodiscard]] Millis TimeoutOf(const GroupKey& key) const;
  [[nodiscard]] std::int32_t SizeOf(const GroupKey& key) const;

  // plans.cc
  [[nodiscard]] bool IsPlanned(const GroupKey& key) const;
  [[nodiscard]] std::optional<Verdict::Kind> VerdictOn(const GroupKey& key) const;
  void ReviewWaiting(const GroupChange& change, Gang& gang, Millis now);
  void Claim(const GroupKey& key, Gang& gang, const Roster& roster, const Plan& plan,
             GroupKey overtakes, Millis now);
  void BeginNominating(Start& start) const;
  void PlanAgain(const GroupKey& key, Gang& gang, Millis now);
  void NoteProgress(const GroupKey& key, Gang& gang, Millis now);
  void AwaitMembers(const GroupKey& key, Gang& gang, Millis now);
  void DropClaim(Gang& gang, const Symbol& uid);
  void DropClaims(Gang& gang);
  void FollowClaimedPod(const Pod& before, const Pod* after, Millis now);
  void ReviewClaimsOn(const Symbol& node, bool drop_all);

  // answers.cc
  void NoteRetries(Millis now);
  void EndRestIfOffered(const Pod& pod, const GroupKey& key, Millis now);
  Admission Steer(const Pod& pod, const GroupKey& key, Offer offer, Millis now);
  [[nodiscard]] Steering::Partners StrangersFor(const Pod& member, const Gang& own) const;
  [[nodiscard]] Admission AdmitFreely(const Pod& pod, const GroupKey& key, Offer offer, Millis now);
  [[nodiscard]] Lineup::Leeway LeewayOf(const Pod& pod, const GroupKey& key, Millis now) const;

  [[nodiscard]] TopologyRequest TopologyOf(const GroupKey& key) const;
  [[nodiscard]] bool HoldsOutsideDomain(const GroupKey& key, const Gang& gang);
  [[nodiscard]] Symbol AnchorOf(const GroupKey& key, const TopologyRequest& topology) const;

  // outlook.cc
  [[nodiscard]] Outlook OutlookOf(const GroupKey& key, const Group& group,
                                  const Minimum& minimum) const;
  [[nodiscard]] std::string RemarksOn(const GroupKey& key, const Group& group) const;

  const Cache& cache_;
  GroupManager& groups_;
  const GangSettings& settings_;
  IndexedMap<GroupKey, Gang> gangs_;
  Claims claims_{cache_};
  Planner planner_;
  Lineup lineup_;
  Rivalry rivalry_{cache_, groups_, gangs_};
  std::set<std::pair<GroupKey, GroupKey>> yielding_;  // To whom, and who.
  std::set<GroupKey> awaiting_node_;
  std::set<GroupKey> awaiting_departure_;
  Deadlines<GroupKey> timers_;  // The end of an attempt, or of a rest.
  Deadlines<GroupKey> requeues_;
  std::optional<Millis> last_offer_;
  Millis lull_ = 0;
  std::vector<Release> releases_;
  std::vector<GroupKey> just_planned_;
  std::vector<Symbol> former_nominees_;
};

}  // namespace muster
