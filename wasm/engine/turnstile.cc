#include "engine/turnstile.h"

#include <algorithm>

namespace muster::turnstile {
namespace {

constexpr Millis kTimeToCome = 100;
// For the host to ask again, or for the scheduler to come with its next pod.
constexpr Millis kTimeToComeBack = 20;
// By which the scheduler's watch may be behind ours.
constexpr Millis kWatchLag = 2;

// Until it is worth looking again whether that many bindings are in the scheduler's watch.
Millis TimeToLand(std::int64_t bindings, const CallQueue& calls, Millis now) {
  constexpr std::int64_t kMostPerMilli = 8;
  if (bindings == 0) return std::max<Millis>(calls.last_landing() + kWatchLag - now, 0);
  return 1 + std::min(bindings / kMostPerMilli, kTimeToComeBack);
}

}  // namespace

// Not behind others, or a stream of plans could hold all bindings back for ever.
void AwaitScheduler(CallQueue& calls, Millis now) {
  if (calls.hold().until <= now && calls.ready_bindings() == 0)
    calls.HoldBindings({.until = now + kTimeToCome});
}

// When the call has waited too long, no more are sent until those under way have landed, and the
// scheduler is back with a pod that still needs its binding.
Millis PauseFor(const Symbol& uid, Millis waited, Millis pause, CallQueue& calls, Millis now) {
  const bool is_unsent = calls.HasReadyBinding(uid);
  const std::int64_t others_unsent = calls.ready_bindings() - 1;
  const bool holds_all = is_unsent && others_unsent > 0 && waited >= kLongestPutOff;
  if (is_unsent && waited < 2 * kLongestPutOff)
    pause = TimeToLand(calls.landing_bindings() + (holds_all ? 0 : others_unsent), calls, now);

  const Millis until = now + pause + kTimeToComeBack;
  if (holds_all) calls.HoldBindings({.until = until});
  else if (pause > 0) calls.HoldBindings({uid, until});
  else if (is_unsent || calls.hold().uid == uid) calls.HoldBindings({});
  return pause;
}

}  // namespace muster::turnstile
