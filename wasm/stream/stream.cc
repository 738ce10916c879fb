#include "stream/stream.h"

#include <utility>

#include "base/text.h"
#include "engine/envelope.h"
#include "engine/operations.h"
#include "engine/output.h"

namespace muster {
namespace {

bool IsValidSource(std::string_view text) {
  json::Reader in(text);
  op::ReadSource(in);
  return in.ok();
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
}

void Stream::OnPiece(const Splitter::Piece& piece) {
  json::Reader ahead(piece.text);
  const Envelope envelope = ReadEnvelope(ahead);
  if (envelope.form == Envelope::Form::kOperation) EndSource();
  if (piece.too_large) {
    Output output;
    output.Error(
        {ErrorCode::kLimit, Concat("the message is larger than ", largest_value_, " bytes")},
        {file_, piece.line}, SalvageId(piece.text));
    return sinks_.output(output.text());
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

// A source that labelled nothing may still tell of a read that failed.
void Stream::EndSource() {
  if (!source_.empty() && !source_sent_) sinks_.input({.text = source_, .op = "source"});
  source_.clear();
  source_sent_ = false;
}

}  // namespace muster
