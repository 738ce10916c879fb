#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "json/writer.h"
#include "net/event_loop.h"
#include "runtime/module.h"
#include "runtime/output_line.h"

namespace muster::shim {

inline constexpr std::string_view kModuleRestarted = "module_restarted";
// Starts the ids of the shim's own operations.
inline constexpr std::string_view kOwnIdPrefix = "muster:";

// The text of one operation, with a line break.
std::string Operation(std::string_view op, const std::function<void(json::Writer&)>& write_fields);

// Keeps one module running: tells it the time, ticks it when it asks, routes its output, and
// replaces it after a trap. Handlers may send again; they still see all output in order.
class Host {
 public:
  using Handler = std::function<void(const OutputLine&)>;
  using Fields = std::function<void(json::Writer&)>;

  Host(EventLoop& loop, std::function<std::unique_ptr<Module>()> instantiate);

  // Gives the module two texts as one buffer, or drops them while there is no module. An error
  // that answers no Ask goes to `on_error`, or else to the log.
  void Send(std::string_view first, std::string_view second = {},
            const Handler& on_error = nullptr);
  // Sends an operation under a fresh id. `on_answer` gets its one reply, result or error.
  void Ask(std::string_view op, const Fields& write_fields, Handler on_answer);
  // Applies settings now, and again to each later instance. Throws a Failure if they are refused.
  void Configure(const Fields& write_settings);
  void RememberConfiguration(std::string operation) {
    configuration_.push_back(std::move(operation));
  }

  // `out` is a kind of output line. Answers to Ask are not included.
  void Subscribe(const std::string& out, Handler handler) {
    subscribers_[out] = std::move(handler);
  }
  // The instance is lost, with everything that it knew.
  void OnLost(Action action) { on_lost_.push_back(std::move(action)); }
  // A new one is configured.
  void OnRestarted(Action action) { on_restarted_.push_back(std::move(action)); }

  [[nodiscard]] bool running() const { return module_ != nullptr; }
  [[nodiscard]] std::int64_t restarts() const { return restarts_; }
  [[nodiscard]] std::size_t MemoryBytes() const { return running() ? module_->MemoryBytes() : 0; }

 private:
  struct Pending {
    OutputLine line;
    Handler on_error;
  };

  bool Collect(std::string_view output, const Handler& on_error);
  void Route(const Pending& pending);
  void Lose(std::string_view cause);
  void Restart();

  EventLoop& loop_;
  std::function<std::unique_ptr<Module>()> instantiate_;
  std::unique_ptr<Module> module_;
  std::vector<std::string> configuration_;
  std::deque<Pending> pending_;
  bool routing_ = false;
  std::map<std::string, Handler> asked_;
  std::map<std::string, Handler> subscribers_;
  std::vector<Action> on_lost_, on_restarted_;
  std::int64_t last_id_ = 0;
  std::int64_t restarts_ = 0;
  std::int32_t losses_in_a_row_ = 0;
  Millis started_ = loop_.Now();
  Timer tick_{loop_};
  Timer restart_{loop_};
};

// The line that ends an operation whose instance was lost.
OutputLine RestartError(std::string_view id);

}  // namespace muster::shim
