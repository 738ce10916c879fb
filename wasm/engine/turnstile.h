// Keeps direct bindings and kube-scheduler out of each other's way.
//
// The scheduler tries a pod until its own watch shows that bound, which costs as much as binding
// it. And if that comes in the middle of a try, it reports a failure on the pod. So bindings go
// while its filter call for one of those pods is put off. That pod's own binding goes last.
#pragma once

#include "calls/call_queue.h"

namespace muster::turnstile {

// However many reasons there are to put a filter call off, each has this long.
inline constexpr Millis kLongestPutOff = 200;

// Call it before direct bindings are added. They wait a moment for the scheduler to come.
void AwaitScheduler(CallQueue& calls, Millis now);

// For how long a filter call that has `waited` is put off. `pause` is that for any other reason.
Millis PauseFor(const Symbol& uid, Millis waited, Millis pause, CallQueue& calls, Millis now);

}  // namespace muster::turnstile
