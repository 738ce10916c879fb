// How the gangs give up their state, and take one on.
#include <algorithm>

#include "base/check.h"
#include "base/text.h"
#include "gangs/gangs.h"

namespace muster {
namespace {

using enum GangState;

// Whether it has just what its state calls for.
bool IsCoherent(const Gang& gang) {
  const bool attempting = gang.state == kClaimed || gang.state == kHolding;
  const bool resting = gang.state == kBackingOff || gang.state == kYielding;
  const Start& start = gang.start;
  return (attempting || (gang.held.empty() && gang.deadline == kNever)) &&
         (resting || gang.backoff_until == 0) &&
         gang.beaten_by.has_value() == (gang.state == kYielding) &&
         (gang.state == kClaimed || start.empty()) &&
         std::ranges::all_of(start.to_requeue,
                             [&](const Symbol& uid) { return start.awaited.contains(uid); });
}

}  // namespace

Gangs::State Gangs::Save() const {
  State state{gangs_.ordered(),    {},          lineup_.Save(), requeues_.all(), awaiting_node_,
              awaiting_departure_, last_offer_, lull_};
  for (const auto& [key, gang] : gangs_) {
    for (const auto* members : {&gang.start.awaited, &gang.start.steered}) {
      for (const Symbol& uid : *members) state.claims[uid] = claims_.NodeOf(uid);
    }
  }
  return state;
}

Status Gangs::Restore(const State& state) {
  for (const auto& [key, gang] : state.gangs) gangs_[key] = gang;
  last_offer_ = state.last_offer;
  lull_ = state.lull;
  for (const auto& [key, gang] : gangs_) {
    const auto broken = [&](std::string_view cause) {
      return Inconsistent("the gang ", Quote(key.DisplayName()), " ", cause);
    };
    const auto member = [&](const Symbol& uid) {
      const Pod* pod = cache_.FindPod(uid);
      return pod != nullptr && groups_.KeyOf(*pod) == key ? pod : nullptr;
    };
    if (groups_.FindGroup(key) == nullptr) return broken("has no members");
    if (!IsCoherent(gang)) return broken(Concat("cannot be ", NameOf(gang.state)));
    if (!std::ranges::all_of(gang.held, member)) return broken("holds a pod that is no member");
    for (const auto* members : {&gang.start.awaited, &gang.start.steered}) {
      for (const Symbol& uid : *members) {
        const Symbol* node = Find(state.claims, uid);
        if (member(uid) == nullptr || node == nullptr || node->empty() ||
            !claims_.NodeOf(uid).empty())
          return broken("awaits a pod that is no member with a claim");
        claims_.Set(*member(uid), *node);
      }
    }
    SetTimer(key, gang);
    if (gang.MayHaveRivals()) rivalry_.OnHolding(key);
    if (gang.beaten_by) yielding_.emplace(*gang.beaten_by, key);
    if (const Millis* at = Find(state.requeues, key)) requeues_.Set(key, *at);
    if (gang.backoff_until == 0) continue;
    if (state.awaiting_node.contains(key)) awaiting_node_.insert(key);
    if (state.awaiting_departure.contains(key)) awaiting_departure_.insert(key);
  }
  rivalry_.TakeDefeats();  // They have been settled.
  return lineup_.Restore(state.lineup, [&](const GroupKey& key) {
    return StateOf(key).state == kWaiting && IsPlanned(key);
  });
}

}  // namespace muster
