#include "runtime/host.h"

#include <ranges>
#include <utility>

#include "failure.h"
#include "log.h"

namespace muster::shim {

std::string Operation(std::string_view op, const std::function<void(json::Writer&)>& write_fields) {
  return json::ObjectText([&](json::Writer& out) {
           out.Field("op", op);
           if (write_fields) write_fields(out);
         }) +
         "\n";
}

OutputLine RestartError(std::string_view id) {
  OutputLine line{.out = "error",
                  .id = std::string(id),
                  .code = std::string(kModuleRestarted),
                  .message = "the module was lost and is being restarted"};
  line.text = json::ObjectText([&](json::Writer& out) {
    out.Field("out", line.out);
    out.FieldIfSet("id", line.id);
    out.Field("code", line.code);
    out.Field("message", line.message);
  });
  return line;
}

Host::Host(EventLoop& loop, std::function<std::unique_ptr<Module>()> instantiate)
    : loop_(loop), instantiate_(std::move(instantiate)), module_(instantiate_()) {}

void Host::Send(std::string_view first, std::string_view second, const Handler& on_error) {
  if (!running()) return;
  // With no line break, so that errors keep their lines.
  const std::string clock = Concat(R"({"op":"clock","now":)", loop_.Now(), "}");
  const auto output = module_->Call({clock, first, second});
  if (!output || !Collect(*output, on_error)) {
    module_.reset();
    pending_.push_back(
        {{.out = "lost", .message = output ? "its output is not valid" : output.error()}});
  }
  if (std::exchange(routing_, true)) return;
  while (!pending_.empty()) {
    const Pending pending = std::move(pending_.front());
    pending_.pop_front();
    Route(pending);
  }
  routing_ = false;
}

void Host::Ask(std::string_view op, const Fields& write_fields, Handler on_answer) {
  const std::string id = Concat(kOwnIdPrefix, ++last_id_);
  if (!running()) return on_answer(RestartError(id));
  asked_[id] = std::move(on_answer);
  Send(Operation(op, [&](json::Writer& out) {
    out.Field("id", id);
    write_fields(out);
  }));
}

void Host::Configure(const Fields& write_settings) {
  RememberConfiguration(Operation("configure", [&](json::Writer& out) {
    out.Key("config").Object([&] { write_settings(out); });
  }));
  Send(configuration_.back(), {},
       [](const OutputLine& error) { throw Failure("bad setting: ", error.message); });
}

bool Host::Collect(std::string_view output, const Handler& on_error) {
  for (const auto text : std::views::split(output, '\n')) {
    if (text.empty()) continue;
    auto line = ParseOutputLine({text.begin(), text.end()});
    if (!line || line->out == "lost") return false;
    const bool is_error = line->out == "error";
    pending_.push_back({std::move(*line), is_error ? on_error : nullptr});
  }
  return true;
}

void Host::Route(const Pending& pending) {
  const OutputLine& line = pending.line;
  if (line.out == "lost") {
    Lose(line.message);
  } else if (line.out == "wake") {
    if (line.at == kNever) return tick_.Cancel();
    tick_.At(line.at, [this] {
      Send(Operation("tick", [&](json::Writer& out) { out.Field("now", loop_.Now()); }));
    });
  } else if (const auto asked = asked_.extract(line.id)) {
    asked.mapped()(line);
  } else if (pending.on_error) {
    pending.on_error(line);
  } else if (line.out == "error") {
    Log(Level::kWarn, "the module refused a message: ", line.message);
  } else if (const auto subscriber = subscribers_.find(line.out);
             subscriber != subscribers_.end()) {
    subscriber->second(line);
  }
}

void Host::Lose(std::string_view cause) {
  constexpr Backoff kBackoff{.first = 100, .factor = 2, .longest = 30 * kSecond};
  if (loop_.Now() - started_ > kMinute) losses_in_a_row_ = 0;
  const Millis pause = kBackoff.After(losses_in_a_row_++);
  Log(Level::kError, "the module is lost (", cause, "); starting it again in ",
      FormatDuration(pause));
  tick_.Cancel();
  restart_.After(pause, [this] { Restart(); });
  for (const Action& action : on_lost_) action();
  for (const auto& [id, on_answer] : std::exchange(asked_, {})) on_answer(RestartError(id));
}

void Host::Restart() {
  module_ = instantiate_();
  started_ = loop_.Now();
  ++restarts_;
  for (const std::string& operation : configuration_) Send(operation);
  for (const Action& action : on_restarted_) {
    if (running()) action();
  }
}

}  // namespace muster::shim
