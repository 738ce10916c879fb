// The framing: cuts a buffer into messages, and tells where in it each error lies.
#include "engine/instance.h"

#include <algorithm>
#include <utility>
#include <variant>

#include "base/text.h"
#include "engine/engine.h"

namespace muster {
namespace {

// Without a bound, the errors for a buffer of garbage would be a hundred times its size.
constexpr std::int32_t kMaxErrors = 10'000;

std::string_view WhatItIsInstead(std::string_view text) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") ||
      text.substr(0, 2).contains('\0')) {
    return "this is UTF-16 and the module reads UTF-8; `muster eval` reads both";
  }
  const std::string_view line = text.substr(0, std::min<std::size_t>(text.find('\n'), 80));
  if (line.starts_with("---") || line.starts_with("apiVersion:") || line.starts_with("kind:")) {
    return "this is YAML and the module reads JSON; `muster eval` reads both";
  }
  return "a message must be a JSON object";
}

// One buffer on its way through the engine.
class Batch {
 public:
  Batch(std::string_view input, Engine& engine, Output& output)
      : rest_(input), counted_to_(input.data()), engine_(engine), output_(output) {}

  void Run() {
    while (SkipToMessage()) {
      if (output_.errors() >= kMaxErrors) {
        Report({ErrorCode::kLimit,
                Concat("after ", kMaxErrors, " errors, the rest of the buffer is not read")},
               rest_.data());
        break;
      }
      HandleMessage();
      engine_.Settle();
    }
    engine_.feed().End();
    engine_.Settle();
    engine_.AnnounceWake();
  }

 private:
  bool SkipToMessage() {
    while (!rest_.empty() &&
           (json::IsSpace(rest_.front()) || rest_.starts_with(json::kByteOrderMark))) {
      rest_.remove_prefix(json::IsSpace(rest_.front()) ? 1 : json::kByteOrderMark.size());
    }
    return !rest_.empty();
  }

  void HandleMessage() {
    const std::string_view text = rest_;
    json::Reader in(text);
    json::Reader ahead = in.Fork();
    const Envelope envelope = ReadEnvelope(ahead);
    std::variant<op::Operation, Event, ListPage> message;
    const auto failure = in.Isolate([&] {
      const auto source = engine_.feed().resource();
      if (text.front() != '{') return in.Fail(WhatItIsInstead(text), {}, ErrorCode::kSyntax);
      if (ahead.failed())
        return in.Fail(ahead.error().cause, ahead.error().field, ErrorCode::kInvalidField);
      switch (envelope.form) {
        using enum Envelope::Form;
        case kOperation: message = op::Read(in, envelope.op, engine_.config()); break;
        case kEvent: message = ReadEvent(in, source); break;
        case kList: message = ReadList(in, envelope, source); break;
        case kObject: message = ReadBareObject(in, envelope, source); break;
      }
    });
    // Looking ahead is stricter than skipping, so its syntax error may be the only one found.
    const bool ahead_broke =
        text.front() == '{' && ahead.failed() && ahead.error().code == ErrorCode::kSyntax;
    if (ahead_broke || in.failed()) return Resynchronize(ahead_broke ? ahead : in, envelope);

    rest_.remove_prefix(static_cast<std::size_t>(in.position() - text.data()));
    if (failure) return Reject(failure->error, failure->at, text, envelope);
    auto status = std::visit([&](auto& content) { return Apply(content); }, message);
    if (status) status = engine_.TakeOverflow();
    if (!status) Reject(status.error(), text.data(), text, envelope);
  }

  Status Apply(Event& event) { return engine_.feed().Apply(event); }

  Status Apply(ListPage& page) {
    return engine_.feed().Apply(page, [&](const ListPage::Item& item, const Error& error) {
      if (output_.errors() < kMaxErrors) Report(error, item.at, {}, origin_.index + item.index);
    });
  }

  Status Apply(op::Operation& operation) {
    if (auto* origin = std::get_if<op::Origin>(&operation)) {
      origin_ = std::move(*origin);
      line_ = origin_.line - 1;
      counted_to_ = rest_.data();
    } else {
      engine_.feed().End();
    }
    return engine_.Run(operation);
  }

  // After a syntax error, reading resumes at the next line that starts with a brace.
  void Resynchronize(const json::Reader& broken, const Envelope& envelope) {
    const std::string_view text = rest_;
    rest_.remove_prefix(std::min(text.find("\n{"), text.size()));
    if (broken.position() < rest_.data())
      return Reject(broken.error(), broken.position(), text, envelope);
    // It was cut short, and what the reader tripped over belongs to the next message.
    Reject({ErrorCode::kSyntax, json::kUnexpectedEnd}, text.data(), {text.data(), rest_.data()},
           envelope);
  }

  void Reject(const Error& error, const char* at, std::string_view text, const Envelope& envelope) {
    const bool is_operation = envelope.form == Envelope::Form::kOperation;
    if (is_operation) {
      engine_.feed().End();
    } else {
      engine_.feed().OnBadMessage(error);
    }
    Report(error, at, SalvageId(text));
  }

  void Report(const Error& error, const char* at, std::string_view id = {},
              std::optional<std::int64_t> index = {}) {
    line_ += std::count(counted_to_, at, '\n');
    counted_to_ = at;
    output_.Error(error, {origin_.file, std::max(line_, origin_.line), index}, id);
  }

  std::string_view rest_;
  // Lines are counted only for errors, which come in the order of the text.
  const char* counted_to_;
  std::int64_t line_ = 1;
  op::Origin origin_;
  Engine& engine_;
  Output& output_;
};

}  // namespace

struct Instance::Parts {
  Output output;
  Engine engine{output};
};

Instance::Instance() : parts_(std::make_unique<Parts>()) {}
Instance::~Instance() = default;

std::string_view Instance::Call(std::string_view input) {
  parts_->output.Clear();
  Batch(input, parts_->engine, parts_->output).Run();
  return parts_->output.text();
}

}  // namespace muster
