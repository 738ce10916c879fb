#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <thread>

#include "net/endpoint.h"
#include "net/event_loop.h"

namespace muster::shim {

// Keeps an endpoint's identity current. Files are read again every minute, and a plugin is run
// again, on a thread, when what it gave has expired. A refusal by the server hastens both.
class Credentials {
 public:
  using Ticket = std::shared_ptr<const Identity>;

  // Waits for the first identity, and throws a Failure if there is none.
  Credentials(EventLoop& loop, const Endpoint& endpoint, Action on_renewed);

  // Null while the plugin is needed. `on_renewed` is called once it has succeeded.
  Ticket Current();
  // It did not work. That says nothing about one that has replaced it since.
  void Distrust(const Ticket& used);
  // Why there is no current one.
  [[nodiscard]] const std::string& problem() const { return problem_; }

 private:
  void Adopt(Identity identity);
  void RunPlugin(const ExecPlugin& plugin);
  void OnPluginFailed(const ExecPlugin& plugin, const std::string& problem);

  EventLoop& loop_;
  const Endpoint& endpoint_;
  Action on_renewed_;
  Ticket current_;
  Millis adopted_at_ = 0;
  Millis good_until_ = 0;
  std::string problem_;
  std::int32_t failures_ = 0;
  Timer next_run_{loop_};
  // What the thread posts may run after this object has gone.
  std::shared_ptr<bool> alive_ = std::make_shared<bool>();
  std::jthread thread_;
};

}  // namespace muster::shim
