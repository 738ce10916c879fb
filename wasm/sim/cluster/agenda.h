#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "base/text.h"
#include "base/time.h"

namespace muster::sim {

// How long a message takes from one part of the cluster to another.
inline constexpr Millis kLatency = 1;

// "0s", "2m30s", "1h5m".
inline std::string FormatElapsed(Millis elapsed) {
  elapsed -= elapsed % kSecond;
  const std::string hours = elapsed >= kHour ? Concat(elapsed / kHour, "h") : "";
  if (elapsed % kHour == 0) return hours.empty() ? "0s" : hours;
  return hours + FormatDuration(elapsed % kHour);
}

// Virtual time, which jumps from one action to the next. Actions that are due together run in the
// order in which they were added.
class Agenda {
 public:
  explicit Agenda(Millis start) : start_(start), now_(start) {}

  void At(Millis time, std::function<void()> action) {
    actions_.emplace(std::max(time, now_), std::move(action));
  }
  void After(Millis pause, std::function<void()> action) { At(now_ + pause, std::move(action)); }

  // Runs one action that is due by `time`. With none left, it moves to `time` and returns false.
  bool StepToward(Millis time) {
    if (actions_.empty() || actions_.begin()->first > time) {
      now_ = time;
      return false;
    }
    const auto next = actions_.extract(actions_.begin());
    now_ = next.key();
    next.mapped()();
    return true;
  }

  [[nodiscard]] Millis now() const { return now_; }
  [[nodiscard]] Millis elapsed() const { return now_ - start_; }

 private:
  Millis start_;
  Millis now_;
  std::multimap<Millis, std::function<void()>> actions_;
};

}  // namespace muster::sim
