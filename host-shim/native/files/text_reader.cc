#include "files/text_reader.h"

#include <fcntl.h>

#include <algorithm>
#include <utility>

#include "json/scan.h"
#include "stream/text_form.h"
#include "support/failure.h"

namespace muster::shim {

InputFile::InputFile(const std::string& path)
    : name_(NameOf(path)),
      descriptor_(path == "-" ? ::dup(STDIN_FILENO) : ::open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (descriptor_.get() < 0) throw Failure("cannot read ", name_, ": ", LastSystemError());
}

bool InputFile::ReadInto(std::string& bytes) const {
  constexpr std::size_t kAtOnce = std::size_t{64} << 10;
  const std::size_t before = bytes.size();
  ssize_t size = 0;
  bytes.resize_and_overwrite(before + kAtOnce, [&](char* buffer, std::size_t /*capacity*/) {
    while ((size = ::read(descriptor_.get(), buffer + before, kAtOnce)) < 0 && errno == EINTR)
      continue;
    return before + static_cast<std::size_t>(std::max<ssize_t>(size, 0));
  });
  if (size < 0) throw Failure("cannot read ", name_, ": ", LastSystemError());
  return size > 0;
}

TextReader::TextReader(const std::string& path, BadBytes bad_bytes) : file_(path) {
  while (bytes_.size() < 2 && !ended_) ended_ = !file_.ReadInto(bytes_);
  encoding_ = Utf16Encoding(bytes_);
  if (encoding_ == nullptr && bad_bytes == BadBytes::kRefuse) encoding_ = "UTF-8";
  if (encoding_ != nullptr) converter_.reset(::iconv_open("UTF-8", encoding_));
  Decode();
  const std::string_view start = Peek(json::kByteOrderMark.size());
  if (start.starts_with(json::kByteOrderMark)) Skip(json::kByteOrderMark.size());
  if (Peek(2).substr(0, 2).contains('\0')) throw Failure(name(), " is neither UTF-8 nor UTF-16");
}

std::string_view TextReader::Peek(std::size_t least) {
  while (text_.size() - skipped_ < least && !ended_) {
    text_.erase(0, std::exchange(skipped_, 0));
    ended_ = !file_.ReadInto(bytes_);
    Decode();
  }
  return std::string_view(text_).substr(skipped_);
}

void TextReader::Decode() {
  if (encoding_ != nullptr) return Convert();
  if (text_.empty() && !after_cr_ && !bytes_.contains('\r')) text_.swap(bytes_);
  else AppendLines(bytes_);
  bytes_.clear();
}

// A character that the read cut in two stays in `bytes_`.
void TextReader::Convert() {
  std::string text(bytes_.size() * 2, '\0');
  char* in = bytes_.data();
  char* out = text.data();
  std::size_t in_left = bytes_.size();
  std::size_t out_left = text.size();
  ::iconv(converter_.get(), &in, &in_left, &out, &out_left);
  const bool is_cut = errno == EINVAL;
  bytes_.erase(0, bytes_.size() - in_left);
  AppendLines(std::string_view(text).substr(0, text.size() - out_left));
  if (bytes_.empty() || (is_cut && !ended_)) return;
  // So a crash may leave a recording, whose reader drops its last line.
  if (is_cut && encoding_ == std::string_view("UTF-8"))
    return AppendLines(std::exchange(bytes_, {}));
  throw Failure(name(), ", line ", line_, ": this is not ", encoding_,
                " text; save the file as UTF-8");
}

void TextReader::AppendLines(std::string_view text) {
  while (!text.empty()) {
    if (after_cr_ && text.starts_with('\n')) text.remove_prefix(1);
    const std::string_view line = text.substr(0, text.find('\r'));
    after_cr_ = line.size() < text.size();
    text_ += line;
    if (after_cr_) text_ += '\n';
    if (converter_) line_ += std::ranges::count(line, '\n') + (after_cr_ ? 1 : 0);
    text.remove_prefix(line.size() + (after_cr_ ? 1 : 0));
  }
}

}  // namespace muster::shim
