#pragma once

#include <cstdint>

#include "base/time.h"

namespace muster::plugin {

// The host gives no time, so the plugin keeps two measures of it. `time` is never ahead of a sound
// API server's clock, but stands still through a backlog of old pods, while `cycle` goes on.
struct Moment {
  Millis time = 0;         // The newest creationTimestamp of any pod.
  std::int64_t cycle = 0;  // How many pods have been seen.
};

class Clock {
 public:
  void BeginCycle(Millis pod_created) {
    ++now_.cycle;
    if (pod_created > now_.time) {
      if (pod_created - now_.time > kLeap) before_leap_ = now_.time;
      now_.time = pod_created;
      dissenters_ = 0;
    } else if (now_.time - pod_created > kLeap && pod_created > before_leap_) {
      before_leap_ = pod_created;
      ++dissenters_;
    }
  }

  // Whether the last leap looks like a wrong timestamp: ever newer pods keep coming from far
  // before it.
  [[nodiscard]] bool IsInDoubt() const { return dissenters_ >= kEnoughDissenters; }

  // Goes back to the newest of those pods.
  void UndoLeap() {
    now_.time = before_leap_;
    dissenters_ = 0;
  }

  [[nodiscard]] Moment now() const { return now_; }

 private:
  static constexpr Millis kLeap = kHour;
  static constexpr std::int64_t kEnoughDissenters = 3;

  Moment now_;
  Millis before_leap_ = 0;  // What the time would be without the last leap.
  std::int64_t dissenters_ = 0;
};

}  // namespace muster::plugin
