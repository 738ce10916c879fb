#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/error.h"
#include "protocol/limits.h"
#include "stream/splitter.h"

namespace muster {

// Feeds a file or a pipe to the module, one value a call. It repeats each `source` until the next
// operation, and tells the module each value's line. `muster eval` and the WASI commands share it,
// and so give the same bytes.
class Stream {
 public:
  static constexpr Splitter::Sizes kSizes{.page = std::size_t{4} << 20,
                                          .value = kMaxInputBytes - (1 << 20)};

  // One buffer for the module: `labels`, then `text`.
  struct Message {
    std::string_view labels;
    std::string_view text;
    std::string_view op;  // Empty unless it is an operation.
    std::int64_t line;
  };

  struct Sinks {
    std::function<void(const Message&)> input;
    // An error line about a value that cannot be given to it.
    std::function<void(std::string_view)> output;
    // Without it, a `source` is passed on like any other operation.
    bool repeat_source = true;
  };

  explicit Stream(Sinks sinks, Splitter::Sizes sizes = kSizes);
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;

  // Errors name this file from now on.
  void SetFile(std::string name) { file_ = std::move(name); }
  void Feed(std::string_view bytes) { splitter_.Feed(bytes); }
  // Ends one file. Another may follow.
  void Finish();
  // Reports a value that could not be turned into JSON, and drops what has been fed of it.
  void Abandon(const Error& error, std::int64_t line);

 private:
  void OnPiece(const Splitter::Piece& piece);
  bool RefuseOtherForm(const Splitter::Piece& piece);
  void Report(const Error& error, std::int64_t line, std::string_view id = {}) const;
  void EndSource();

  Sinks sinks_;
  std::size_t largest_value_;
  Splitter splitter_;
  std::string file_;
  std::string source_;
  bool source_sent_ = false;
  bool had_json_ = false;
  bool had_other_form_ = false;
};

// Whether the module's output has an `error` line.
inline bool HasError(std::string_view output) {
  return output.starts_with(R"({"out":"error")") || output.contains("\n{\"out\":\"error\"");
}

}  // namespace muster
