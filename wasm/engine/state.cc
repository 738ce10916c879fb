// How the engine gives up its state, and takes one on.
#include "engine/state.h"

#include <utility>

#include "base/check.h"
#include "engine/engine.h"

namespace muster {
namespace {

// Those that the engine divides or multiplies by.
Status CheckSettings(const EngineState& state) {
  const Config& config = state.config;
  if (state.now > kLatestTime) return Inconsistent("the time is past the year 9999");
  if (config.throttle.rate.per_second < 0.001) return Inconsistent("qps is too low");
  if (config.gangs.timeout > 24 * kHour) return Inconsistent("the gang timeout is too long");
  if (config.gangs.queue.patience < kSecond) return Inconsistent("the patience is too short");
  if (config.scoring.target_utilization < 1 || config.scoring.target_utilization > 100)
    return Inconsistent("the target utilization is not from 1 to 100");
  return {};
}

}  // namespace

EngineState Engine::Save() const {
  return {.config = parts_.config,
          .now = parts_.now,
          .jitter = parts_.jitter,
          .was_in_charge = was_in_charge_,
          .closed = closed_,
          .cursors = parts_.cursors,
          .leadership = parts_.leadership.Save(),
          .cache = parts_.cache.Save(),
          .load = parts_.load.Save(),
          .publisher = parts_.publisher.Save(),
          .expectations = parts_.router.expectations().Save(),
          .work_queue = parts_.router.queue().Save(),
          .calls = parts_.calls.Save(),
          .requests = throttle_.Save(),
          .gangs = parts_.gangs.Save(),
          .reports = reporter_.Save(),
          .bind_calls = bind_calls_.Save(),
          .reclaimer = parts_.reclaimer.Save(),
          .evictions = evictions_.Save(),
          .events = parts_.events.Save()};
}

Status Engine::Restore(EngineState state) {
  if (auto usable = CheckSettings(state); !usable) return usable;
  parts_.config = std::move(state.config);
  parts_.OnConfigured();
  parts_.now = state.now;
  parts_.jitter = state.jitter;
  parts_.cursors = std::move(state.cursors);
  parts_.leadership.Restore(state.leadership);
  parts_.publisher.Restore(std::move(state.publisher));
  parts_.router.expectations().Restore(state.expectations);
  parts_.router.queue().Restore(state.work_queue);
  throttle_.Restore(std::move(state.requests));
  was_in_charge_ = state.was_in_charge;
  closed_ = state.closed;
  announced_wake_.reset();  // Its host has not been told anything yet.

  Status status = parts_.cache.Restore(std::move(state.cache));
  parts_.groups.Rebuild();
  parts_.reclaimer.Restore(state.reclaimer);
  if (status) status = parts_.load.Restore(state.load);
  if (status) status = parts_.calls.Restore(std::move(state.calls));
  if (!status) return status;
  // Before the gangs, to whose reservations this would be news.
  for (const Symbol& uid : parts_.calls.Pods()) PromiseRoom(uid);
  status = parts_.gangs.Restore(state.gangs);
  if (status) status = reporter_.Restore(state.reports);
  if (status) status = bind_calls_.Restore(state.bind_calls);
  if (status) status = evictions_.Restore(std::move(state.evictions));
  if (status) status = parts_.events.Restore(std::move(state.events));
  if (!status) return status;

  for (const BindCall& call : state.bind_calls.calls) {
    if (!call.id.empty()) live_ids_.insert(call.id);
  }
  for (const Symbol& uid : parts_.calls.Pods()) {
    for (Symbol& id : Checked(parts_.calls.FindCalls(uid)).IdsOf(Caller::kHost))
      live_ids_.insert(std::move(id));
  }
  return {};
}

}  // namespace muster
