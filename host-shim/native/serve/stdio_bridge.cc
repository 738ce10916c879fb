#include "serve/stdio_bridge.h"

#include <utility>

#include "base/text.h"
#include "engine/output.h"
#include "protocol/envelope.h"

namespace muster::shim {
namespace {

// Why the shim keeps a message from the module, if it does.
std::optional<Error> Objection(std::string_view op, std::string_view id) {
  if (op == "clock" || op == "tick" || op == "response" || op == "source" || op == "origin" ||
      op == "snapshot" || op == "restore" || op == "record") {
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
  for (const char* out : {"finished", "reply", "reconcile"})
    host_.Subscribe(out, [this](const OutputLine& line) { Print(line); });
  host_.OnLost([this] {
    for (const std::string& id : std::exchange(open_ids_, {})) Print(RestartError(id));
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
    Output output;
    output.Error(*objection, {.line = message.line}, id);
    return streams_.Write(output.text());
  }
  if (!host_.running()) return Print(RestartError(id));

  if (!id.empty() && ExpectsAnswer(message.op)) open_ids_.insert(id);
  // Input is read from the loop, never from a handler, so errors come before Send returns.
  bool refused = false;
  host_.Send(message.labels, message.text, [&](const OutputLine& error) {
    refused = true;
    Print(error);
  });
  if (message.op == "configure" && !refused && host_.running())
    host_.RememberConfiguration(std::string(message.text));
}

void StdioBridge::Print(const OutputLine& line) {
  if (const auto open = open_ids_.find(line.id); open != open_ids_.end()) open_ids_.erase(open);
  streams_.Write(line.text + "\n");
}

}  // namespace muster::shim
