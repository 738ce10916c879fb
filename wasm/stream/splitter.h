#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace muster {

// Cuts a stream of bytes into JSON values. The pieces depend on the bytes alone, never on how they
// were divided into reads. It only follows strings and brackets: a broken value is passed on as
// far as it goes, for the module to report, and the rest is dropped up to the next line that
// starts with a brace.
class Splitter {
 public:
  struct Piece {
    std::string_view text;
    std::int64_t line = 1;
    // A big list comes as several smaller ones. Each but the last ends with PageToken(page + 1).
    std::int64_t page = 0;
    std::int64_t first_index = 0;
    bool too_large = false;  // Then `text` is only its start.
  };

  struct Sizes {
    std::size_t page;
    std::size_t value;
  };

  // Of text that is given again with each page.
  static constexpr std::size_t kLongestRepeated = std::size_t{64} << 10;

  Splitter(Sizes sizes, std::function<void(const Piece&)> on_piece)
      : sizes_(sizes), on_piece_(std::move(on_piece)) {}

  void Feed(std::string_view bytes);
  // Passes on what is left, and starts again at line 1.
  void Finish();
  // Drops the value in progress.
  void Abandon();

  static std::string PageToken(std::int64_t page);

 private:
  enum class State : std::uint8_t { kBetween, kInValue, kInGarbage, kDropping };
  enum class Look : std::uint8_t { kTaken, kCutShort, kNeedsSteps };

  // Where the value in progress stands.
  struct Value {
    std::string open_brackets;
    bool in_string = false;
    bool escaped = false;
    char last_token = 0;
    // While it is a list whose items are being read: its text up to the first item.
    std::string list_header;
    bool in_items = false;
    std::size_t items_start = 0;  // 0 until there are items.
    std::int64_t items = 0;
    std::int64_t page = 0;
    std::int64_t first_index = 0;
  };

  void Scan();
  void StepBetween(char c);
  Look TakeWholeValue();
  void StepInValue(char c);
  void StepInStructure(char c);
  void OnItemEnd();
  [[nodiscard]] bool MayOpenObject() const;
  [[nodiscard]] bool CanBePaged() const;
  [[nodiscard]] std::string_view Current() const {
    return std::string_view(buffer_).substr(start_, at_ - start_);
  }
  void Break();
  void Emit(std::string_view suffix = {}, bool too_large = false);
  void Consume();

  Sizes sizes_;
  std::function<void(const Piece&)> on_piece_;
  std::string buffer_;
  std::size_t start_ = 0;  // Of what has not been passed on or dropped,
  std::int64_t line_ = 1;  // and its line.
  std::size_t at_ = 0;     // Of what has not been scanned.
  char previous_ = '\n';
  State state_ = State::kBetween;
  // The value has been cut by the end of a read, and gets one more look after the next.
  bool awaits_rest_ = false;
  Value value_;
};

}  // namespace muster
