#include "serve/stdio_bridge.h"

#include <utility>

#include "base/text.h"
#include "protocol/envelope.h"
#include "protocol/output.h"

namespace muster::shim {
namespace {

// Why the shim keeps a message from the module, if it does.
std::optional<Error> Objection(std::string_view op, std::string_view id) {
  if (op == "clock" || op == "tick" || op == "response" || op == "source" || op == "origin" ||
      op == "snapshot" || op == "restore" || op == "record" || op == "reconfigure") {
    return Error{ErrorCode::kUnknownOperation,
                 Concat(Quote(op), " is for the host, which `muster run` is"), "op"};
  }
  if (id.starts_with(kOwnIdPrefix)) {
    return Error{ErrorCode::kInvalidField, Concat("may not start with ", Quote(kOwnIdPrefix)),
                 "id"};
  }
  return std::nullopt;
}

bool ExpectsAnswer(std::string_view op) {
  return op == "enqueue" || op == "reserve" || op == "admit" || op == "score" || op == "query";
}

}  // namespace

StdioBridge::StdioBridge(EventLoop& loop, Host& host)
    : host_(host),
      streams_(loop),
      stream_({.input = [this](const Stream::Message& message) { Submit(message); },
               .output = [this](std::string_view text) { streams_.Write(text); },
               .repeat_source = false}) {
  const auto print_answer = [this](const auto& line) { PrintAnswer(line.id, line.text); };
  host_.Subscribe<protocol::Finished>(print_answer);
  host_.Subscribe<protocol::Reply<>>(print_answer);
  host_.Subscribe<protocol::Reconcile>([this](const auto& line) { Print(line.text); });
  host_.OnLost([this] {
    for (const std::string& id : std::exchange(open_ids_, {}))
      streams_.Write(protocol::LineText(RestartError(id)));
  });
}

void StdioBridge::Start(Action on_end) {
  streams_.StartReading([this, on_end = std::move(on_end)](std::string_view bytes) {
    if (draining_) return;
    if (!bytes.empty()) return stream_.Feed(bytes);
    stream_.Finish();
    on_end();
  });
}

void StdioBridge::Submit(const Stream::Message& message) {
  const std::string id = SalvageId(message.text);
  if (const auto objection = Objection(message.op, id)) {
    return streams_.Write(
        protocol::LineText(protocol::ErrorAt({.line = message.line}, *objection, id)));
  }
  if (!host_.running()) return streams_.Write(protocol::LineText(RestartError(id)));

  if (!id.empty() && ExpectsAnswer(message.op)) open_ids_.insert(id);
  // Input is read from the loop, never from a handler, so errors come before Send returns.
  bool refused = false;
  host_.Send(message.labels, message.text, [&](const Received<protocol::Error>& error) {
    refused = true;
    PrintAnswer(error.id, error.text);
  });
  if (message.op == "configure" && !refused && host_.running())
    host_.RememberConfiguration(message.text);
}

void StdioBridge::PrintAnswer(std::string_view id, const std::string& line) {
  if (const auto open = open_ids_.find(std::string(id)); open != open_ids_.end())
    open_ids_.erase(open);
  Print(line);
}

}  // namespace muster::shim
