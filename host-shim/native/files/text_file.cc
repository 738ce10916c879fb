#include "files/text_file.h"

#include <fcntl.h>
#include <iconv.h>

#include <algorithm>
#include <cstdlib>
#include <optional>

#include "failure.h"
#include "files/descriptor.h"
#include "files/yaml.h"
#include "json/scan.h"
#include "kube/names.h"
#include "stream/files.h"

namespace muster::shim {
namespace {

void ReadBytes(const std::string& path, const BytesHandler& on_bytes) {
  const Descriptor file(path == "-" ? ::dup(STDIN_FILENO)
                                    : ::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (file.get() < 0 || !ReadAll(file.get(), on_bytes))
    throw Failure("cannot read ", path, ": ", LastSystemError());
}

// iconv's name for it, or null for UTF-8. Text that starts with ASCII shows it even without a mark.
const char* Utf16Encoding(std::string_view bytes) {
  if (bytes.size() < 2) return nullptr;
  if (bytes.starts_with("\xFF\xFE") || (bytes[0] != 0 && bytes[1] == 0)) return "UTF-16LE";
  if (bytes.starts_with("\xFE\xFF") || (bytes[0] == 0 && bytes[1] != 0)) return "UTF-16BE";
  return nullptr;
}

std::string_view WithoutMark(std::string_view text) {
  return text.substr(text.starts_with(json::kByteOrderMark) ? json::kByteOrderMark.size() : 0);
}

std::string ToUtf8(std::string bytes, const std::string& path) {
  const char* encoding = Utf16Encoding(bytes);
  if (encoding == nullptr) return std::string(WithoutMark(bytes));
  std::string text(bytes.size() * 2, '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  iconv_t converter = ::iconv_open("UTF-8", encoding);
  ::iconv(converter, &in, &in_left, &out, &out_left);
  ::iconv_close(converter);
  if (in_left != 0)
    throw Failure(path, " is not valid ", encoding, " at byte ", bytes.size() - in_left);
  return std::string(WithoutMark({text.data(), out}));
}

// By the first line that is not blank; nothing while that line is incomplete. Anything else that
// is not JSON is left for the module to report.
std::optional<bool> IsYaml(std::string_view text) {
  text = WithoutMark(text);
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  if (text.starts_with('{')) return false;
  if (!text.contains('\n')) return text.size() > 4096 ? std::optional(false) : std::nullopt;
  if (text.starts_with("---") || text.starts_with('#') || text.starts_with("- ") ||
      text.starts_with("%YAML"))
    return true;
  text.remove_prefix(
      static_cast<std::size_t>(std::ranges::find_if_not(text, IsAlphanumeric) - text.begin()));
  return text.starts_with(':') && json::IsSpace(text[1]);
}

}  // namespace

std::string ReadFile(const std::filesystem::path& path) {
  std::string content;
  ReadBytes(path, [&](std::string_view bytes) { content += bytes; });
  return content;
}

std::string ReadText(const std::filesystem::path& path) { return ToUtf8(ReadFile(path), path); }

void ReadAsJson(const std::string& path, const BytesHandler& on_bytes) {
  std::string held;
  std::optional<bool> needs_conversion;
  ReadBytes(path, [&](std::string_view bytes) {
    if (needs_conversion == false) return on_bytes(bytes);
    held += bytes;
    if (!needs_conversion && held.size() >= 2)
      needs_conversion = Utf16Encoding(held) != nullptr ? true : IsYaml(held);
    if (needs_conversion == false) on_bytes(std::exchange(held, {}));
  });
  const std::string text = ToUtf8(std::move(held), path);
  on_bytes(IsYaml(text + "\n") == true ? YamlToJson(text, path) : text);
}

std::string ReadWholeAsJson(const std::string& path) {
  std::string text;
  ReadAsJson(path, [&](std::string_view bytes) { text += bytes; });
  return std::string(WithoutMark(text));
}

std::string Environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace muster::shim
