#include "routing/work_queue.h"

#include <algorithm>
#include <utility>

namespace muster {
namespace {

// client-go's defaults for a controller.
constexpr Backoff kBackoff{.first = 5, .factor = 2, .longest = 1000 * kSecond};
constexpr Rate kRetryRate{.per_second = 10, .burst = 100};

}  // namespace

void WorkQueue::Add(const ReconcileKey& key) {
  KeyState& state = states_[key];
  if (!std::exchange(state.dirty, true) && !state.running) order_.push_back(key);
}

std::optional<ReconcileKey> WorkQueue::Get(Millis now) {
  while (const auto key = retries_.PopDue(now)) Add(*key);
  if (order_.empty()) return std::nullopt;
  ReconcileKey key = std::move(order_.front());
  order_.pop_front();
  KeyState& state = states_[key];
  state.dirty = false;
  state.running = true;
  return key;
}

bool WorkQueue::Done(const ReconcileKey& key, bool ok, Millis now) {
  KeyState* state = Find(states_, key);
  if (state == nullptr || !state->running) return false;
  state->running = false;
  if (ok) {
    state->failures = 0;
  } else {
    const Millis at =
        std::max(now + kBackoff.After(state->failures++), retry_budget_.NextToken(kRetryRate));
    retry_budget_.Take(kRetryRate, now);
    retries_.SetIfEarlier(key, at);
  }
  if (state->dirty) {
    order_.push_back(key);
  } else if (ok) {
    states_.erase(key);
  }
  return true;
}

WorkQueue::State WorkQueue::Save() const {
  return {order_, {states_.begin(), states_.end()}, retries_.all(), retry_budget_};
}

void WorkQueue::Restore(const State& state) {
  order_ = state.order;
  states_.insert(state.keys.begin(), state.keys.end());
  retries_ = Deadlines(state.retries);
  retry_budget_ = state.retry_budget;
}

}  // namespace muster
