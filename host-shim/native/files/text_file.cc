#include "files/text_file.h"

#include <algorithm>
#include <cstdlib>

#include "files/text_reader.h"
#include "files/yaml.h"
#include "json/scan.h"
#include "support/failure.h"

namespace muster::shim {

std::string ReadFile(const std::filesystem::path& path) {
  const InputFile file(path);
  std::string content;
  while (file.ReadInto(content)) continue;
  return content;
}

std::string ReadText(const std::filesystem::path& path) {
  return std::string(TextReader(path).Peek(SIZE_MAX));
}

void ReadAsJson(const std::string& path, const BytesHandler& on_bytes) {
  TextReader text(path);
  PassOnAsJson(text, on_bytes, [&](const Error& error, std::int64_t line) {
    throw Failure(text.name(), ", line ", line, ": ", error.Message());
  });
}

std::string ReadWholeAsJson(const std::string& path) {
  std::string text;
  ReadAsJson(path, [&](std::string_view bytes) { text += bytes; });
  return text;
}

std::string ReadObjectFile(const std::string& path, std::string_view kind) {
  std::string text = ReadWholeAsJson(path);
  const auto first = std::ranges::find_if_not(text, json::IsSpace);
  if (first == text.end()) return {};
  if (*first == '{') return text;
  throw Failure(path, " is not ", kind, ": it starts with neither a YAML key nor a JSON object");
}

std::string Environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace muster::shim
