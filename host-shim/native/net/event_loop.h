#pragma once

#include <functional>
#include <memory>

#include "base/time.h"

namespace boost::asio {
class io_context;
}

namespace muster::shim {

using Action = std::function<void()>;

// The one thread on which everything runs. An exception from any callback ends Run.
class EventLoop {
 public:
  EventLoop();
  ~EventLoop();

  // Returns after Stop, and may then be called again.
  void Run();
  void Stop();
  // The only member that another thread may call.
  void Post(Action action);
  // For each SIGTERM and SIGINT.
  void OnTermination(Action action);

  // The time at the start plus monotonic time, so that a stepped clock moves no deadline.
  [[nodiscard]] Millis Now() const;
  boost::asio::io_context& context();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

// One pending action. It never runs after it is replaced or cancelled, or the timer is gone.
class Timer {
 public:
  explicit Timer(EventLoop& loop);
  ~Timer();

  void At(Millis time, Action action) { After(time - loop_.Now(), std::move(action)); }
  void After(Millis pause, Action action);
  void Cancel();

 private:
  struct Parts;
  EventLoop& loop_;
  std::unique_ptr<Parts> parts_;
};

}  // namespace muster::shim
