// The framing: cuts a buffer into messages, and tells where in it each error lies.
#include "module/instance.h"

#include <algorithm>
#include <utility>
#include <variant>

#include "base/text.h"
#include "engine/engine.h"
#include "record/entry.h"
#include "record/snapshots.h"

namespace muster {

struct Instance::Parts {
  Output output;
  std::unique_ptr<Engine> engine = std::make_unique<Engine>(output);
  Snapshots snapshots;
  bool recording = false;
};

namespace {

using Message = std::variant<op::Operation, Event, ListPage>;

// Without a bound, the errors for a buffer of garbage would be a hundred times its size.
constexpr std::int32_t kMaxErrors = 10'000;

std::string_view WhatItIsInstead(std::string_view text) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") ||
      text.substr(0, 2).contains('\0')) {
    return "this is UTF-16 and the module reads UTF-8; `muster eval` reads both";
  }
  if (text.starts_with("---") || text.starts_with("apiVersion:") || text.starts_with("kind:")) {
    return "this is YAML and the module reads JSON; `muster eval` reads both";
  }
  return "a message must be a JSON object";
}

// Whether a message leaves the state as it is. A recording does without those, and so stays valid
// when a later release tells more in its replies.
bool OnlyLooks(const Message& message) {
  const auto* operation = std::get_if<op::Operation>(&message);
  if (const auto* query = std::get_if<op::Query>(operation))
    return !query->pod || !query->pod->whole;
  return std::get_if<op::Snapshot>(operation) != nullptr ||
         std::get_if<op::Record>(operation) != nullptr;
}

// One buffer on its way through the engine.
class Batch {
 public:
  Batch(std::string_view input, Instance::Parts& parts)
      : rest_(input), counted_to_(input.data()), parts_(parts) {
    if (parts_.recording) entry_.emplace(parts_.output);
  }

  void Run() {
    while (SkipToMessage()) {
      if (parts_.output.errors() >= kMaxErrors) {
        Report({ErrorCode::kLimit,
                Concat("after ", kMaxErrors, " errors, the rest of the buffer is not read")},
               rest_.data());
        break;
      }
      HandleMessage();
      engine().Settle();
    }
    EndLabel();
    engine().AnnounceWake();
    if (entry_) entry_->Write();
  }

 private:
  Engine& engine() { return *parts_.engine; }  // NOLINT(*-make-member-function-const)

  bool SkipToMessage() {
    while (!rest_.empty() &&
           (json::IsSpace(rest_.front()) || rest_.starts_with(json::kByteOrderMark))) {
      rest_.remove_prefix(json::IsSpace(rest_.front()) ? 1 : json::kByteOrderMark.size());
    }
    return !rest_.empty();
  }

  void HandleMessage() {
    const std::string_view text = rest_;
    json::Reduction reduction;
    json::Reader in(text, entry_ ? &reduction : nullptr);
    json::Reader ahead = in.Fork();
    const Envelope envelope = ReadEnvelope(ahead);
    if (text.front() != '{') in.Fail(WhatItIsInstead(text), {}, ErrorCode::kSyntax);
    Message message;
    const auto failure = in.Isolate([&] {
      if (ahead.failed()) return in.Fail(ahead.error().cause, ahead.error().field);
      Read(in, envelope, message);
    });

    // Looking ahead is stricter than skipping, so its syntax error may be the only one found.
    const bool ahead_broke =
        text.front() == '{' && ahead.failed() && ahead.error().code == ErrorCode::kSyntax;
    const bool is_operation = envelope.form == Envelope::Form::kOperation;
    if (is_operation && envelope.op != "origin") EndLabel();
    if (ahead_broke || in.failed()) return Resynchronize(ahead_broke ? ahead : in, is_operation);
    rest_.remove_prefix(static_cast<std::size_t>(in.position() - text.data()));
    if (failure) return RejectUnread(failure->error, failure->at, text, is_operation);

    const auto apply = [&] {
      return std::visit([&](auto& content) { return Apply(content); }, message);
    };
    if (entry_)
      entry_->Add(OnlyLooks(message) ? RecordEntry::kIdleOperation
                                     : reduction.Apply({text.data(), rest_.data()}));
    const Status status = entry_ && OnlyLooks(message) ? entry_->Unhashed(apply) : apply();
    if (!status) Report(status.error(), text.data(), SalvageId(text));
    // With no id, because the message has taken effect and gets its own answer.
    if (const Status room = engine().TakeOverflow(); !room) Report(room.error(), text.data());
  }

  void Read(json::Reader& in, const Envelope& envelope, Message& message) {
    const Reading reading = engine().feed().HowToRead();
    switch (envelope.form) {
      using enum Envelope::Form;
      case kOperation: message = op::Read(in, envelope.op, engine().config()); break;
      case kEvent: message = ReadEvent(in, reading); break;
      case kList: message = ReadList(in, envelope, reading); break;
      case kObject: message = ReadBareObject(in, envelope, reading); break;
    }
  }

  void EndLabel() {
    if (engine().feed().End()) engine().Settle();
  }

  Status Apply(Event& event) { return engine().feed().Apply(event); }

  Status Apply(ListPage& page) {
    return engine().feed().Apply(page, [&](const ListPage::Item& item, const Error& error) {
      if (parts_.output.errors() < kMaxErrors)
        Report(error, item.at, {}, origin_.index + item.index);
    });
  }

  Status Apply(op::Operation& operation) {
    if (const auto* snapshot = std::get_if<op::Snapshot>(&operation))
      return parts_.snapshots.Take(*snapshot, engine(), parts_.output);
    if (const auto* restore = std::get_if<op::Restore>(&operation))
      return parts_.snapshots.Restore(*restore, parts_.engine, parts_.output);
    if (const auto* record = std::get_if<op::Record>(&operation)) parts_.recording = record->on;
    if (auto* origin = std::get_if<op::Origin>(&operation)) {
      origin_ = std::move(*origin);
      line_ = origin_.line - 1;
      counted_to_ = rest_.data();
    }
    return engine().Run(operation);
  }

  // After a syntax error, reading resumes at the next line that starts with a brace.
  void Resynchronize(const json::Reader& broken, bool is_operation) {
    const char* start = rest_.data();
    rest_.remove_prefix(std::min(rest_.find("\n{"), rest_.size()));
    const std::string_view text(start, rest_.data());
    if (broken.position() < rest_.data())
      return RejectUnread(broken.error(), broken.position(), text, is_operation);
    // It was cut short, and what the reader tripped over belongs to the next message.
    RejectUnread({ErrorCode::kSyntax, json::kUnexpectedEnd}, start, text, is_operation);
  }

  void RejectUnread(const Error& error, const char* at, std::string_view text, bool is_operation) {
    if (is_operation) {
      EndLabel();
    } else {
      engine().feed().OnBadMessage(error);
    }
    if (entry_) {
      entry_->Add(is_operation                       ? RecordEntry::kIdleOperation
                  : error.code == ErrorCode::kSyntax ? RecordEntry::kNotJson
                                                     : RecordEntry::kRefusedObject);
    }
    Report(error, at, SalvageId(text));
  }

  void Report(const Error& error, const char* at, std::string_view id = {},
              std::optional<std::int64_t> index = {}) {
    line_ += std::count(counted_to_, std::max(at, counted_to_), '\n');
    counted_to_ = std::max(at, counted_to_);
    parts_.output.Error(error, {origin_.file, std::max(line_, origin_.line), index}, id);
  }

  std::string_view rest_;
  // Lines are counted only for errors, which come in the order of the text.
  const char* counted_to_;
  std::int64_t line_ = 1;
  op::Origin origin_;
  Instance::Parts& parts_;
  std::optional<RecordEntry> entry_;
};

}  // namespace

Instance::Instance() : parts_(std::make_unique<Parts>()) {}
Instance::~Instance() = default;

std::string_view Instance::Call(std::string_view input) {
  parts_->output.Clear();
  Batch(input, *parts_).Run();
  return parts_->output.text();
}

}  // namespace muster
