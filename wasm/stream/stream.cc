#include "stream/stream.h"

#include <utility>

#include "base/text.h"
#include "protocol/envelope.h"
#include "protocol/output.h"
#include "protocol/source.h"
#include "stream/text_form.h"

namespace muster {
namespace {

// It is repeated for each value, so it may not be long.
bool IsValidSource(std::string_view text) {
  json::Reader in(text);
  op::ReadSource(in);
  return in.ok() && text.size() <= Splitter::kLongestRepeated;
}

std::string SizeText(std::size_t bytes) {
  return bytes % (1 << 20) == 0 ? Concat(bytes >> 20, " MiB") : Concat(bytes, " bytes");
}

std::string OriginLine(const Splitter::Piece& piece, std::string_view file) {
  return json::ObjectText([&](json::Writer& out) {
           out.Field("op", "origin");
           out.Field("line", piece.line);
           if (piece.first_index != 0) out.Field("index", piece.first_index);
           out.FieldIfSet("file", file);
         }) +
         "\n";
}

}  // namespace

Stream::Stream(Sinks sinks, Splitter::Sizes sizes)
    : sinks_(std::move(sinks)),
      largest_value_(sizes.value),
      splitter_(sizes, [this](const Splitter::Piece& piece) { OnPiece(piece); }) {}

void Stream::Finish() {
  splitter_.Finish();
  EndSource();
  had_json_ = had_other_form_ = false;
}

void Stream::Abandon(const Error& error, std::int64_t line) {
  splitter_.Abandon();
  Report(error, line);
}

void Stream::OnPiece(const Splitter::Piece& piece) {
  if (source_.empty() && RefuseOtherForm(piece)) return;
  json::Reader ahead(piece.text);
  const Envelope envelope = ReadEnvelope(ahead);
  if (envelope.form == Envelope::Form::kOperation) EndSource();
  if (piece.too_large) {
    return Report(
        {ErrorCode::kLimit, Concat("the message is larger than ", SizeText(largest_value_))},
        piece.line, SalvageId(piece.text));
  }
  if (sinks_.repeat_source && envelope.op == "source" && IsValidSource(piece.text)) {
    source_ = piece.text;
    return;
  }

  std::string labels = source_;
  if (!labels.empty() && piece.page > 0) {
    labels.insert(labels.size() - 1,
                  Concat(R"(,"continue":")", Splitter::PageToken(piece.page), "\""));
  }
  source_sent_ = !source_.empty();
  labels += OriginLine(piece, file_);
  sinks_.input({labels, piece.text, envelope.op, piece.line});
}

// A file of another form gives one error, however many pieces it falls into.
bool Stream::RefuseOtherForm(const Splitter::Piece& piece) {
  std::string advice = AdviceOnForm(piece.text, had_json_, "muster eval");
  if (advice.empty()) {
    had_json_ = had_json_ || piece.text.starts_with('{');
    return false;
  }
  if (had_json_ || !std::exchange(had_other_form_, true))
    Report({ErrorCode::kSyntax, std::move(advice)}, piece.line);
  return true;
}

void Stream::Report(const Error& error, std::int64_t line, std::string_view id) const {
  sinks_.output(protocol::LineText(protocol::ErrorAt({file_, line}, error, id)));
}

// A source that labelled nothing may still tell of a read that failed.
void Stream::EndSource() {
  if (!source_.empty() && !source_sent_) sinks_.input({.text = source_, .op = "source"});
  source_.clear();
  source_sent_ = false;
}

}  // namespace muster
