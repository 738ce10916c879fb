#include "runtime/host.h"

#include <utility>

#include "json/reader.h"
#include "support/failure.h"
#include "support/log.h"

namespace muster::shim {
namespace {

Symbol IdOf(const protocol::Line& line) {
  return std::visit(
      [](const auto& kind) {
        if constexpr (requires { kind.id; }) return kind.id;
        else return Symbol();
      },
      line);
}

std::string ConfigureOperation(std::string_view settings) {
  return Concat(R"({"op":"configure","config":)", settings, "}");
}

}  // namespace

std::string Operation(std::string_view op, const std::function<void(json::Writer&)>& write_fields) {
  return json::ObjectText([&](json::Writer& out) {
           out.Field("op", op);
           if (write_fields) write_fields(out);
         }) +
         "\n";
}

protocol::Error RestartError(std::string_view id) {
  return {.id = Symbol(id),
          .code = std::string(kModuleRestarted),
          .message = "the module was lost and is being restarted"};
}

Host::Host(EventLoop& loop, std::function<std::unique_ptr<Module>()> instantiate)
    : loop_(loop), instantiate_(std::move(instantiate)), module_(instantiate_()) {}

void Host::Send(std::string_view first, std::string_view second, const ErrorHandler& on_error) {
  if (!running()) return;
  // With no line break, so that errors keep their lines.
  const std::string clock = Concat(R"({"op":"clock","now":)", loop_.Now(), "}");
  const auto output = module_->Call({clock, first, second});
  if (!output || !Collect(*output, on_error)) {
    module_.reset();
    pending_.push_back({.loss = output ? "its output is not valid" : output.error()});
  }
  if (std::exchange(routing_, true)) return;
  while (!pending_.empty()) {
    Pending pending = std::move(pending_.front());
    pending_.pop_front();
    Route(pending);
  }
  routing_ = false;
}

void Host::AskForLine(std::string_view op, const Fields& write_fields, LineHandler on_answer) {
  const Symbol id(Concat(kOwnIdPrefix, ++last_id_));
  if (!running()) return on_answer(RestartError(id));
  asked_[id] = std::move(on_answer);
  Send(Operation(op, [&](json::Writer& out) {
    out.Field("id", id);
    write_fields(out);
  }));
}

void Host::Configure(const Fields& write_settings) {
  std::string layer = json::ObjectText(write_settings);
  Send(ConfigureOperation(layer), {},
       [](const protocol::Error& error) { throw Failure("bad setting: ", error.message); });
  Remember(std::move(layer));
}

Answer<Host::Layer> Host::AddLayer(std::string settings) {
  if (auto taken = SendSettings(ConfigureOperation(settings)); !taken)
    return std::unexpected(taken.error());
  Remember(std::move(settings));
  return layers_.size() - 1;
}

void Host::RememberConfiguration(std::string_view operation) {
  json::Reader in(operation);
  in.Member("config", [&] { Remember(std::string(in.Skip())); });
}

Answer<void> Host::ReplaceLayer(Layer layer, std::string settings) {
  std::string texts;
  for (Layer each = 0; each < layers_.size(); ++each)
    texts += Concat(each == 0 ? "" : ",", each == layer ? settings : layers_[each]);
  if (auto taken = SendSettings(Concat(R"({"op":"reconfigure","layers":[)", texts, "]}")); !taken) {
    // As AddLayer would have put it.
    const std::string path = Concat("layers[", layer, "]");
    std::string& message = taken.error().message;
    if (message.starts_with(path)) message.replace(0, path.size(), "config");
    return taken;
  }
  layers_[layer] = std::move(settings);
  AnnounceSettings();
  return {};
}

Answer<void> Host::SendSettings(std::string_view operation) {
  Answer<void> answer;
  Send(operation, {}, [&](const protocol::Error& error) { answer = std::unexpected(error); });
  return running() ? answer : std::unexpected(RestartError({}));
}

void Host::Remember(std::string layer) {
  layers_.push_back(std::move(layer));
  AnnounceSettings();
}

void Host::AnnounceSettings() {
  for (const Action& action : on_configured_) action();
}

bool Host::Collect(std::string_view output, const ErrorHandler& on_error) {
  while (!output.empty()) {
    const std::string_view text = protocol::TakeLine(output);
    if (text.empty()) continue;
    auto line = protocol::ParseLine(text);
    if (!line) return false;
    const bool is_error = std::holds_alternative<protocol::Error>(*line);
    pending_.push_back({std::move(*line), std::string(text), is_error ? on_error : nullptr});
  }
  return true;
}

void Host::Route(Pending& pending) {
  const protocol::Line& line = pending.line;
  if (!pending.loss.empty()) {
    Lose(pending.loss);
  } else if (const auto* wake = std::get_if<protocol::Wake>(&line)) {
    if (!wake->at) return tick_.Cancel();
    tick_.At(*wake->at, [this] {
      Send(Operation("tick", [&](json::Writer& out) { out.Field("now", loop_.Now()); }));
      for (const Action& action : on_ticked_) action();
    });
  } else if (const auto asked = asked_.extract(IdOf(line))) {
    asked.mapped()(line);
  } else if (const auto* error = std::get_if<protocol::Error>(&line)) {
    if (pending.on_error) return pending.on_error({*error, pending.text});
    Log(Level::kWarn, "the module refused a message: ", error->message);
  } else if (const auto subscriber = subscribers_.find(line.index());
             subscriber != subscribers_.end()) {
    subscriber->second(pending);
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
  for (const std::string& layer : layers_) Send(ConfigureOperation(layer));
  AnnounceSettings();
  for (const Action& action : on_restarted_) {
    if (running()) action();
  }
}

}  // namespace muster::shim
