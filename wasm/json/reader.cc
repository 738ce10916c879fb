#include "json/reader.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <utility>

#include "base/text.h"
#include "json/writer.h"

namespace muster::json {
namespace {

std::string_view KindOfValue(char first) {
  switch (first) {
    case '{': return "an object";
    case '[': return "an array";
    case '"': return "a string";
    case 't':
    case 'f': return "a boolean";
    case 'n': return "null";
    default: return "a number";
  }
}

void Prepend(std::string_view step, std::string& path) {
  path = Concat(step, path.empty() || path.front() == '[' ? "" : ".", path);
}

}  // namespace

std::optional<double> ParseNumber(std::string_view text) {
  const char* end = text.data() + text.size();
  const Scanned scanned = SkipNumber(text.data(), end);
  if (scanned.problem != nullptr || scanned.at != end) return std::nullopt;
  const double value = std::strtod(std::string(text).c_str(), nullptr);
  return std::isfinite(value) ? std::optional(value) : std::nullopt;
}

std::string_view Reader::StringOrNumber() {
  return Peek() == '"' ? String() : NumberText("a string or a number");
}

std::int64_t Reader::Integer(std::int64_t min, std::int64_t max) {
  const std::string_view text = NumberText("an integer");
  if (!ok()) return min;
  const auto value = ParseInteger<std::int64_t>(text);
  if (value && *value >= min && *value <= max) return *value;
  Fail(Concat("must be an integer from ", min, " to ", max, ", not ", Shorten(text, 40)));
  return min;
}

double Reader::Number(double min, double max) {
  const std::string_view text = NumberText("a number");
  if (!ok()) return min;
  const auto value = ParseNumber(text);
  if (value && *value >= min && *value <= max) return *value;
  Fail(Concat("must be a number from ", FormatNumber(min), " to ", FormatNumber(max), ", not ",
              Shorten(text, 40)));
  return min;
}

bool Reader::Bool() {
  const char first = Peek();
  if (first == 't' || first == 'f') {
    Skip();
  } else {
    FailType("true or false");
  }
  return first == 't';
}

std::string_view Reader::Skip() {
  Peek();
  const char* start = at_;
  SkipValue();
  return {start, at_};
}

void Reader::SkipValue() {
  if (const char* quote = EndOfShortString()) {
    at_ = quote + 1;
    return;
  }
  switch (Peek()) {
    case '{':
    case '[': Advance(SkipNested(at_, end_)); break;
    case '"': Advance(SkipString(at_, end_)); break;
    case 't': Literal("true"); break;
    case 'f': Literal("false"); break;
    case 'n': Literal("null"); break;
    default: Advance(SkipNumber(at_, end_));
  }
}

void Reader::ExpectEnd() {
  Peek();
  if (at_ != end_) FailSyntax("unexpected text after the value");
}

void Reader::Stop() {
  if (ok()) state_ = State::kStopped;
  end_ = at_;
}

void Reader::Fail(std::string_view cause, std::string_view field, ErrorCode code) {
  if (!ok()) return;
  error_ = {code, std::string(cause), std::string(field)};
  state_ = State::kFailed;
  end_ = at_;
}

void Reader::NoteSkippedMember(const char* member, std::string_view key, const char* value) {
  // These say what a message is, and are read by looking ahead.
  if (key == "op" || key == "kind" || key == "apiVersion") {
    Reader again({value, at_});
    again.String();
    if (again.ok()) return;
  }
  reduction_->Replace(member, at_, "");
}

// An element may be counted without being read.
void Reader::SkipElement() {
  const std::string_view element = Skip();
  if (reduction_ != nullptr && element != "null") reduction_->Replace(element.data(), at_, "{}");
}

char Reader::PeekPastSpace() {
  while (at_ != end_ && IsSpace(*at_)) ++at_;
  return at_ != end_ ? *at_ : '\0';
}

std::string_view Reader::AnyKey() {
  if (Peek() != '"') {
    FailSyntax("expected a key in double quotes");
    return {};
  }
  const std::string_view key = String();
  if (Peek() == ':') {
    ++at_;
  } else {
    FailSyntax("expected ':'");
  }
  return key;
}

std::string_view Reader::AnyString() {
  if (Peek() != '"') return FailType("a string");
  const char* stop = SkipPlainText(at_ + 1, end_);
  if (stop == end_ || *stop != '"') return DecodedString();
  return {std::exchange(at_, stop + 1) + 1, stop};
}

std::string_view Reader::DecodedString() {
  std::string& decoded = decoded_.emplace_front();
  Advance(DecodeString(at_ + 1, end_, decoded));
  return ok() ? std::string_view(decoded) : std::string_view();
}

std::string_view Reader::NumberText(std::string_view wanted) {
  const char first = Peek();
  return first == '-' || IsDigit(first) ? Skip() : FailType(wanted);
}

std::size_t Reader::IndexIn(std::span<const std::string_view> names) {
  const std::string_view name = String();
  const auto found = std::ranges::find(names, name);
  if (found != names.end()) return static_cast<std::size_t>(found - names.begin());
  std::string choices;
  for (const std::string_view choice : names) {
    if (!choice.empty()) choices += Concat(choices.empty() ? "" : ", ", choice);
  }
  Fail(Concat(Quote(name), " is not one of ", choices));
  return 0;
}

void Reader::Literal(std::string_view word) {
  if (std::string_view(at_, end_).starts_with(word)) {
    at_ += word.size();
  } else {
    FailSyntax("expected a value");
  }
}

void Reader::Advance(Scanned scanned) {
  at_ = scanned.at;
  if (scanned.problem != nullptr) FailSyntax(scanned.problem);
}

std::string_view Reader::FailType(std::string_view wanted) {
  const char first = Peek();
  const char* start = at_;
  Skip();  // What is no value at all is a syntax error instead.
  if (ok()) {
    at_ = start;
    Fail(Concat("must be ", wanted, ", not ", KindOfValue(first)));
  }
  return {};
}

void Reader::FailTooLong() {
  Fail(Concat("an array may have ", kMaxElements, " elements"), {}, ErrorCode::kLimit);
}

void Reader::FailSyntax(std::string_view cause) {
  Fail(at_ == end_ ? kUnexpectedEnd : cause, {}, ErrorCode::kSyntax);
}

void Reader::BlameMember(std::string_view key) {
  if (failed() && !key.empty()) Prepend(Shorten(key, 80), error_.field);
}

void Reader::BlameElement(std::size_t index) {
  if (failed()) Prepend(Concat("[", index, "]"), error_.field);
}

std::optional<Reader::Failure> Reader::Recover(const char* start, const char* end) {
  if (!failed() || error_.code == ErrorCode::kSyntax) return std::nullopt;
  Failure failure{std::exchange(error_, {}), at_};
  at_ = start;
  end_ = end;
  state_ = State::kReading;
  Skip();
  return ok() ? std::optional(std::move(failure)) : std::nullopt;
}

}  // namespace muster::json
