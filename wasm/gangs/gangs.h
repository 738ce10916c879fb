#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "base/deadlines.h"
#include "cache/cache.h"
#include "gangs/gang_rule.h"
#include "groups/group_manager.h"

namespace muster {

// Hints that a gang which did not fit might fit now.
enum class ClusterEvent : std::uint8_t { kNodeOffersMore, kPodLeft };

// Applies the gang rule over time: holds, deadlines, back-off, competition and waking.
class Gangs {
 public:
  // A held member's fate: it is bound, unless it is refused.
  struct Release {
    Symbol uid;
    std::optional<Refusal> refusal;
  };

  struct State {
    std::map<GroupKey, Gang> gangs;
    std::map<GroupKey, Millis> requeues;
  };

  Gangs(const Cache& cache, GroupManager& groups, const Millis& timeout)
      : cache_(cache), groups_(groups), timeout_(timeout) {}

  // Why a member of this group may not be tried now.
  [[nodiscard]] std::optional<Refusal> Admit(const GroupKey& key) const;

  // The member must be admitted and assumed. It leaves with a Release, or through Drop.
  void Hold(const GroupKey& key, const Symbol& uid);
  void Drop(const GroupKey& key, const Symbol& uid);
  void NoteHangUp(const GroupKey& key, Millis after);

  // Applies the rule to a group that has changed.
  void Review(const GroupKey& key, Millis now);
  // Picks a winner if gangs stand in each other's way. Call it once no group awaits its review.
  void Arbitrate(Millis now);
  // Shortens the back-offs.
  void OnClusterEvent(ClusterEvent event);

  void RunDue(Millis now);
  [[nodiscard]] Millis NextDue() const { return timers_.Next(); }
  // A group whose sleeping members should be woken now.
  std::optional<GroupKey> PopRequeue(Millis now);
  [[nodiscard]] Millis NextRequeue() const { return requeues_.Next(); }

  std::vector<Release> TakeReleases() { return std::exchange(releases_, {}); }
  [[nodiscard]] const Gang& StateOf(const GroupKey& key) const;

  [[nodiscard]] State Save() const;
  Status Restore(const State& state);

 private:
  void BeginAttempt(const GroupKey& key, Gang& gang, Millis now);
  void EndAttempt(const GroupKey& key, Gang& gang, std::optional<Refusal> refusal);
  void Expire(const GroupKey& key, Gang& gang, Millis now);
  void BackOff(const GroupKey& key, Gang& gang, Millis pause, Millis now);
  void SetBackoffEnd(const GroupKey& key, Gang& gang, Millis until);
  void ForgetFailures(const GroupKey& key, Gang& gang);
  void Forget(const GroupKey& key);
  [[nodiscard]] std::int32_t SizeOf(const GroupKey& key) const;

  const Cache& cache_;
  GroupManager& groups_;
  const Millis& timeout_;

  std::map<GroupKey, Gang> gangs_;
  std::set<GroupKey> attempting_;
  bool none_stuck_ = false;                        // Of those; false if that is not known.
  std::map<GroupKey, std::set<GroupKey>> losers_;  // By winner.
  // The gangs whose back-off each kind of event has yet to shorten.
  std::set<GroupKey> awaiting_node_;
  std::set<GroupKey> awaiting_departure_;
  Deadlines<GroupKey> timers_;  // An attempt's deadline, or the end of a back-off.
  Deadlines<GroupKey> requeues_;
  std::vector<Release> releases_;
};

}  // namespace muster
