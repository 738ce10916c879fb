#pragma once

#include <cstddef>
#include <cstdint>
#include <forward_list>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/enum_names.h"
#include "base/error.h"
#include "json/reduction.h"
#include "json/scan.h"

namespace muster::json {

// Pulls the wanted fields out of JSON text in one pass, without building a tree. Everything that
// the module reads goes through this class.
//
//   in.Object([&](std::string_view key) {
//     if (key == "name") name = in.String();
//   });
//   if (!in.ok()) return in.error();
//
// What is read is validated in full. What is left unread is skipped, and checked only as
// SkipNested and SkipString say. A null member or element counts as absent. The first failure
// sticks: later reads return empty values, and the error gathers its field's path on the way out.
// Returned strings live as long as both the text and the reader.
class Reader {
 public:
  static constexpr std::size_t kMaxElements = 250'000;

  // With a `reduction`, it notes there what it skips.
  explicit Reader(std::string_view text, Reduction* reduction = nullptr)
      : at_(text.data()), end_(text.data() + text.size()), reduction_(reduction) {}

  // Calls `on_member(key)` for each member, with the reader at its value.
  void Object(auto&& on_member) {
    for (bool more = Open('{', '}'); more; more = Next('}')) {
      const char* member = at_;
      const std::string_view key = Key();
      if (!VisitValue([&] { on_member(key); })) SkipMember(member, key);
      if (!ok()) return BlameMember(key);
    }
  }

  // Calls `on_element()` for each element, with the reader at it.
  void Array(auto&& on_element) {
    std::size_t index = 0;
    for (bool more = Open('[', ']'); more; more = Next(']'), ++index) {
      if (!VisitValue(on_element)) SkipElement();
      if (!ok()) return BlameElement(index);
    }
  }

  // The results of `read(*this)` on each element of an array.
  auto List(auto&& read) {
    std::vector<decltype(std::invoke(read, *this))> elements;
    Array([&] {
      if (elements.size() == kMaxElements) return FailTooLong();
      elements.push_back(std::invoke(read, *this));
    });
    return elements;
  }

  // Reads one member of an object, and skips the rest.
  void Member(std::string_view name, auto&& on_value) {
    Object([&](std::string_view key) {
      if (key == name) on_value();
    });
  }

  [[gnu::always_inline]] std::string_view String() {
    const char* quote = EndOfShortString();
    if (quote == nullptr) return AnyString();
    return {std::exchange(at_, quote + 1) + 1, quote};
  }

  // A string's characters or a number's digits, for fields that may be written either way.
  std::string_view StringOrNumber();
  std::int64_t Integer(std::int64_t min, std::int64_t max);
  std::int32_t Int32(std::int32_t min,
                     std::int32_t max = std::numeric_limits<std::int32_t>::max()) {
    return static_cast<std::int32_t>(Integer(min, max));
  }
  double Number(double min, double max);
  bool Bool();

  template <NamedEnum Enum>
  Enum OneOf() {
    return static_cast<Enum>(IndexIn(kNamesOf<Enum>));
  }

  // Passes over one value and returns its text.
  std::string_view Skip();

  // The first character of the next value, or 0 at the end of the text or after a failure.
  char Peek() { return at_ != end_ && *at_ > ' ' ? *at_ : PeekPastSpace(); }

  // Fails unless only white space is left.
  void ExpectEnd();

  // A second reader at the same place, for looking ahead.
  [[nodiscard]] Reader Fork() const { return Reader({at_, end_}); }

  // Ends the reading early, for a fork that has found what it was looking for.
  void Stop();

  // Refuses the value just read; or, with `field`, that member of the object just read.
  [[gnu::cold, gnu::noinline]] void Fail(std::string_view cause, std::string_view field = {},
                                         ErrorCode code = ErrorCode::kInvalidField);
  void FailUnknownField() { Fail("unknown field"); }
  void Require(bool present, std::string_view field) {
    if (!present) Fail("is missing", field);
  }

  struct Failure {
    Error error;
    const char* at;
  };

  // Runs `read` on the next value. If that refuses a field, the failure is returned and the reader
  // goes on after the value. A syntax error still sticks.
  std::optional<Failure> Isolate(auto&& read) {
    const char* start = at_;
    const char* end = end_;
    read();
    return ok() ? std::nullopt : Recover(start, end);
  }

  [[nodiscard]] bool ok() const { return state_ == State::kReading; }
  [[nodiscard]] bool failed() const { return state_ == State::kFailed; }
  [[nodiscard]] const Error& error() const { return error_; }
  [[nodiscard]] Reduction* reduction() const { return reduction_; }
  // Where the reader is, or where it failed.
  [[nodiscard]] const char* position() const { return at_; }

 private:
  enum class State : std::uint8_t { kReading, kStopped, kFailed };

  // Returns whether the value was read.
  bool VisitValue(auto&& visit) {
    const char first = Peek();
    const char* start = at_;
    if (first != 'n' && ok()) visit();
    return at_ != start;
  }

  // Both return whether a member or element follows.
  bool Open(char opener, char closer) {
    if (Peek() != opener) {
      FailType(opener == '{' ? "an object" : "an array");
      return false;
    }
    ++at_;
    if (Peek() != closer) return true;
    ++at_;
    return false;
  }
  bool Next(char closer) {
    const char c = Peek();
    if (c == ',' || c == closer) {
      ++at_;
    } else {
      FailSyntax(closer == '}' ? "expected ',' or '}'" : "expected ',' or ']'");
    }
    return c == ',';
  }

  // The closing quote, if the reader is at a short string with nothing to decode; or else null.
  // Nearly all strings are such, and take no call and no loop.
  [[gnu::always_inline, nodiscard]] const char* EndOfShortString() const {
    if (end_ - at_ < kShortString + 3 || *at_ != '"') return nullptr;
    const char* stop = SkipShortText(at_ + 1);
    return *stop == '"' ? stop : nullptr;
  }

  [[gnu::always_inline]] std::string_view Key() {
    const char* quote = EndOfShortString();
    if (quote == nullptr || quote[1] != ':') return AnyKey();
    return {std::exchange(at_, quote + 2) + 1, quote};
  }

  [[gnu::always_inline]] void SkipMember(const char* member, std::string_view key) {
    const char* value = at_;
    SkipValue();
    if (reduction_ != nullptr) NoteSkippedMember(member, key, value);
  }

  void SkipValue();
  void SkipElement();
  [[gnu::noinline]] void NoteSkippedMember(const char* member, std::string_view key,
                                           const char* value);
  [[gnu::noinline]] char PeekPastSpace();
  [[gnu::noinline]] std::string_view AnyKey();
  [[gnu::noinline]] std::string_view AnyString();
  [[gnu::noinline]] std::string_view DecodedString();
  std::string_view NumberText(std::string_view wanted);
  std::size_t IndexIn(std::span<const std::string_view> names);
  void Literal(std::string_view word);
  void Advance(Scanned scanned);
  [[gnu::cold, gnu::noinline]] std::string_view FailType(std::string_view wanted);
  void FailTooLong();
  [[gnu::cold, gnu::noinline]] void FailSyntax(std::string_view cause);
  [[gnu::cold]] void BlameMember(std::string_view key);
  [[gnu::cold]] void BlameElement(std::size_t index);
  std::optional<Failure> Recover(const char* start, const char* end);

  // A reader that has failed or stopped moves `end_` to `at_`, so no read has to check the state.
  const char* at_;
  const char* end_;
  Reduction* reduction_;
  State state_ = State::kReading;
  Error error_;
  std::forward_list<std::string> decoded_;
};

// A whole decimal number such as "1.5e3", or nothing if it is malformed or not finite.
std::optional<double> ParseNumber(std::string_view text);

}  // namespace muster::json
