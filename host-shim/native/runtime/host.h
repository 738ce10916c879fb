#pragma once

#include <cstdint>
#include <deque>
#include <expected>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "json/writer.h"
#include "net/event_loop.h"
#include "protocol/output.h"
#include "protocol/pager.h"
#include "runtime/module.h"

namespace muster::shim {

inline constexpr std::string_view kModuleRestarted = "module_restarted";
// Starts the ids of the shim's own operations.
inline constexpr std::string_view kOwnIdPrefix = "muster:";

// The text of one operation, with a line break.
std::string Operation(std::string_view op, const std::function<void(json::Writer&)>& write_fields);

// A line of output, with its text as the module wrote it, for passing on whole.
template <typename Kind>
struct Received : Kind {
  std::string text;
};

// What an operation with an id comes to.
template <typename Value>
using Answer = std::expected<Value, protocol::Error>;

// Keeps one module running: tells it the time, ticks it when it asks, routes its output, and
// replaces it after a trap. Handlers may send again; they still see all output in order.
class Host {
 public:
  template <typename Kind>
  using Handler = std::function<void(const Received<Kind>&)>;
  using ErrorHandler = Handler<protocol::Error>;
  using Fields = std::function<void(json::Writer&)>;

  Host(EventLoop& loop, std::function<std::unique_ptr<Module>()> instantiate);

  // Gives the module two texts as one buffer, or drops them while there is no module. An error
  // that answers no Ask goes to `on_error`, or else to the log.
  void Send(std::string_view first, std::string_view second = {},
            const ErrorHandler& on_error = nullptr);
  // Sends an operation under a fresh id. `on_answer` gets its one protocol::Finished, or its
  // reply's value, or an error. Outside a handler, a reply comes before this returns.
  template <typename Value>
  void Ask(std::string_view op, const Fields& write_fields,
           std::function<void(Answer<Value>)> on_answer) {
    AskForLine(op, write_fields, [on_answer = std::move(on_answer)](const protocol::Line& line) {
      on_answer(AnswerIn<Value>(line));
    });
  }
  template <typename Value>
  void Query(std::string_view what, std::function<void(Answer<Value>)> on_answer) {
    Ask<Value>("query", [&](json::Writer& out) { out.Field("what", what); }, std::move(on_answer));
  }
  // As protocol::ForEachItem. Not for use within a handler.
  template <typename Item>
  Status ForEachItem(auto&& visit, std::int32_t page_size = kLargestPage) {
    using Page = protocol::Page<Item>;
    const auto query = [this](const Fields& write_fields) {
      // Shared, because a faulty module could answer after this has returned.
      const auto page =
          std::make_shared<Result<Page>>(Refuse(ErrorCode::kNotFound, "the module gave no reply"));
      Ask<Page>("query", write_fields, [page](Answer<Page> answer) {
        if (answer) *page = std::move(*answer);
        else *page = std::unexpected(Error{.cause = answer.error().message});
      });
      return std::move(*page);
    };
    return protocol::ForEachItem<Item>(query, visit, page_size);
  }

  // The settings are layers, each of which changes those before it. Every instance gets them all.
  // A layer is the text of an object, and errors point into its lines.
  using Layer = std::size_t;
  // Adds one. Throws a Failure if it is refused.
  void Configure(const Fields& write_settings);
  Answer<Layer> AddLayer(std::string settings);
  // For a `configure` that the module has taken.
  void RememberConfiguration(std::string_view operation);
  // What the layer no longer names is as if it had never been set. Not for use within a handler.
  Answer<void> ReplaceLayer(Layer layer, std::string settings);

  // To a kind of output line. Answers to Ask are not included.
  template <typename Kind>
  void Subscribe(Handler<Kind> handler) {
    subscribers_[protocol::Line(Kind{}).index()] = [handler =
                                                        std::move(handler)](Pending& pending) {
      handler({std::get<Kind>(std::move(pending.line)), std::move(pending.text)});
    };
  }
  // The settings have changed.
  void OnConfigured(Action action) { on_configured_.push_back(std::move(action)); }
  // The module has done what was due, such as planning.
  void OnTicked(Action action) { on_ticked_.push_back(std::move(action)); }
  // The instance is lost, with everything that it knew.
  void OnLost(Action action) { on_lost_.push_back(std::move(action)); }
  // A new one is configured.
  void OnRestarted(Action action) { on_restarted_.push_back(std::move(action)); }

  [[nodiscard]] bool running() const { return module_ != nullptr; }
  [[nodiscard]] std::int64_t restarts() const { return restarts_; }
  [[nodiscard]] std::size_t MemoryBytes() const { return running() ? module_->MemoryBytes() : 0; }

 private:
  struct Pending {
    protocol::Line line;
    std::string text;
    ErrorHandler on_error;
    std::string loss;  // In place of a line: why the instance was lost.
  };
  using LineHandler = std::function<void(const protocol::Line&)>;

  template <typename Value>
  static Answer<Value> AnswerIn(const protocol::Line& line) {
    if (const auto* error = std::get_if<protocol::Error>(&line)) return std::unexpected(*error);
    if constexpr (std::same_as<Value, protocol::Finished>) {
      if (const auto* finished = std::get_if<Value>(&line)) return *finished;
    } else if (const auto* reply = std::get_if<protocol::Reply<>>(&line)) {
      if (auto value = protocol::Parse<Value>(reply->value.text)) return std::move(*value);
    }
    return std::unexpected(protocol::Error{.message = "the module's answer is not valid"});
  }

  void AskForLine(std::string_view op, const Fields& write_fields, LineHandler on_answer);
  Answer<void> SendSettings(std::string_view operation);
  void Remember(std::string layer);
  void AnnounceSettings();
  bool Collect(std::string_view output, const ErrorHandler& on_error);
  void Route(Pending& pending);
  void Lose(std::string_view cause);
  void Restart();

  EventLoop& loop_;
  std::function<std::unique_ptr<Module>()> instantiate_;
  std::unique_ptr<Module> module_;
  std::vector<std::string> layers_;
  std::deque<Pending> pending_;
  bool routing_ = false;
  std::map<Symbol, LineHandler> asked_;
  std::map<std::size_t, std::function<void(Pending&)>> subscribers_;  // By the index of the kind.
  std::vector<Action> on_configured_, on_ticked_, on_lost_, on_restarted_;
  std::int64_t last_id_ = 0;
  std::int64_t restarts_ = 0;
  std::int32_t losses_in_a_row_ = 0;
  Millis started_ = loop_.Now();
  Timer tick_{loop_};
  Timer restart_{loop_};
};

// The line that ends an operation whose instance was lost.
protocol::Error RestartError(std::string_view id);

}  // namespace muster::shim
