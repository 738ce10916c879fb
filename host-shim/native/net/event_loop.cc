#include "net/event_loop.h"

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <chrono>
#include <utility>

namespace muster::shim {

namespace asio = boost::asio;
namespace chrono = std::chrono;
using ErrorCode = boost::system::error_code;

struct EventLoop::Parts {
  asio::io_context context{1};
  asio::signal_set signals{context};
  chrono::system_clock::time_point start = chrono::system_clock::now();
  chrono::steady_clock::time_point monotonic_start = chrono::steady_clock::now();
};

EventLoop::EventLoop() : parts_(std::make_unique<Parts>()) {}
EventLoop::~EventLoop() = default;

void EventLoop::Run() {
  const auto keep_running = asio::make_work_guard(parts_->context);
  parts_->context.restart();
  parts_->context.run();
}

void EventLoop::Stop() { parts_->context.stop(); }
void EventLoop::Post(Action action) { asio::post(parts_->context, std::move(action)); }

void EventLoop::OnTermination(Action action) {
  parts_->signals.add(SIGTERM);
  parts_->signals.add(SIGINT);
  parts_->signals.async_wait([this, action = std::move(action)](ErrorCode error, int /*signal*/) {
    if (error) return;
    OnTermination(action);
    action();
  });
}

Millis EventLoop::Now() const {
  const auto now = parts_->start + (chrono::steady_clock::now() - parts_->monotonic_start);
  return now.time_since_epoch() / chrono::milliseconds(1);
}

asio::io_context& EventLoop::context() { return parts_->context; }

struct Timer::Parts {
  asio::steady_timer timer;
  // The wait holds only a weak pointer: Asio cannot recall a wait that has already expired.
  std::shared_ptr<Action> action;
};

Timer::Timer(EventLoop& loop)
    : loop_(loop), parts_(std::make_unique<Parts>(asio::steady_timer(loop.context()))) {}
Timer::~Timer() = default;

void Timer::After(Millis pause, Action action) {
  constexpr Millis kLongest = kHour * 24 * 365;  // The clock's nanoseconds would overflow.
  parts_->action = std::make_shared<Action>(std::move(action));
  parts_->timer.expires_after(chrono::milliseconds(std::clamp<Millis>(pause, 0, kLongest)));
  parts_->timer.async_wait([pending = std::weak_ptr(parts_->action)](ErrorCode /*error*/) {
    if (const auto due = pending.lock()) (*due)();
  });
}

void Timer::Cancel() {
  parts_->action.reset();
  parts_->timer.cancel();
}

}  // namespace muster::shim
