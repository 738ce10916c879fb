#pragma once

#include "calls/throttle.h"
#include "engine/bind_calls.h"
#include "engine/components.h"
#include "engine/evictions.h"
#include "gangs/report_schedule.h"

namespace muster {

// The facts from which an engine goes on, between two messages. What follows from them is left out,
// and rebuilt: groups, each node's totals, indexes and most timers.
struct EngineState {
  Config config;
  Millis now = 0;
  Jitter jitter;
  bool was_in_charge = true;
  bool closed = false;
  WatchCursors cursors;
  Leadership::State leadership;
  Cache::State cache;
  LoadTracker::State load;
  LoadPublisher::State publisher;
  Expectations::State expectations;
  WorkQueue::State work_queue;
  CallQueue::State calls;
  Throttle::State requests;
  Gangs::State gangs;
  ReportSchedule::State reports;
  BindCalls::State bind_calls;
  Reclaimer::State reclaimer;
  Evictions::State evictions;
  Events::State events;
};

}  // namespace muster
