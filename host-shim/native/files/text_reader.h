#pragma once

#include <iconv.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "files/descriptor.h"

namespace muster::shim {

// A file's bytes as they arrive, or those of standard input for "-".
class InputFile {
 public:
  explicit InputFile(const std::string& path);

  // For messages.
  static std::string NameOf(const std::string& path) {
    return path == "-" ? "standard input" : path;
  }

  // Appends one read, and returns false at the end.
  bool ReadInto(std::string& bytes) const;
  // For messages.
  [[nodiscard]] const std::string& name() const { return name_; }

 private:
  std::string name_;
  Descriptor descriptor_;
};

// A file of UTF-8 or UTF-16 as it arrives: in UTF-8, without a byte-order mark, and with each CRLF
// or CR as LF.
class TextReader {
 public:
  // What becomes of bytes that are not UTF-8. A reader that can refuse one message and go on with
  // the next wants them passed on.
  enum class BadBytes : std::uint8_t { kRefuse, kPassOn };

  explicit TextReader(const std::string& path, BadBytes bad_bytes = BadBytes::kRefuse);

  // What has been read and not yet skipped. It has at least `least` bytes unless the file ends
  // first, and is valid until the next Peek.
  std::string_view Peek(std::size_t least = 1);
  void Skip(std::size_t size) { skipped_ += size; }

  [[nodiscard]] const std::string& name() const { return file_.name(); }

 private:
  void Decode();
  void Convert();
  void AppendLines(std::string_view text);

  InputFile file_;
  bool ended_ = false;
  std::string bytes_;  // Not yet decoded.
  const char* encoding_ = nullptr;
  std::unique_ptr<void, int (*)(iconv_t)> converter_{nullptr, ::iconv_close};
  std::int64_t line_ = 1;  // At the end of `text_`. Only the converter's errors need it.
  bool after_cr_ = false;
  std::string text_;
  std::size_t skipped_ = 0;
};

}  // namespace muster::shim
