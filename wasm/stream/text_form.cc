#include "stream/text_form.h"

#include <algorithm>

#include "base/names.h"
#include "base/text.h"
#include "json/scan.h"

namespace muster {
namespace {

std::string_view Without(auto&& is_leading, std::string_view text) {
  return {std::ranges::find_if_not(text, is_leading), text.end()};
}

bool StartsWithKey(std::string_view text) {
  const std::string_view rest = Without(
      [](char c) { return IsAlphanumeric(c) || std::string_view("-_./'\"").contains(c); }, text);
  const std::string_view colon = Without([](char c) { return c == ' '; }, rest);
  return rest.size() < text.size() && colon.starts_with(':') &&
         (colon.size() == 1 || json::IsSpace(colon[1]) || colon.substr(1).starts_with("\u00A0"));
}

}  // namespace

const char* Utf16Encoding(std::string_view bytes) {
  if (bytes.size() < 2) return nullptr;
  if (bytes.starts_with("\xFF\xFE") || (bytes[0] != 0 && bytes[1] == 0)) return "UTF-16LE";
  if (bytes.starts_with("\xFE\xFF") || (bytes[0] == 0 && bytes[1] != 0)) return "UTF-16BE";
  return nullptr;
}

bool IsYaml(std::string_view text) {
  text = Without(json::IsSpace, text);
  if (text.starts_with('{')) {
    text = Without(json::IsSpace, text.substr(1));
    return text.starts_with('#') || (!text.starts_with('"') && StartsWithKey(text));
  }
  return text.starts_with("---") || text.starts_with('#') || text.starts_with("- ") ||
         text.starts_with("%YAML") || StartsWithKey(text);
}

std::string AdviceOnForm(std::string_view text, bool follows_json, std::string_view command) {
  const bool utf16 = Utf16Encoding(text) != nullptr;
  if (!utf16 && !IsYaml(text)) return {};
  if (!follows_json)
    return Concat("this is ", utf16 ? "UTF-16" : "YAML", ", which `", command, "` reads");
  if (text.starts_with('{')) return {};  // More likely a slip in the JSON.
  return utf16 ? "this is UTF-16, in a file that starts as UTF-8"
               : "this is YAML, in a file that starts as JSON; use two files, or put \"---\" "
                 "before each document, the first too";
}

bool StartsWithObject(std::string_view text) {
  if (text.starts_with(json::kByteOrderMark)) text.remove_prefix(json::kByteOrderMark.size());
  return Without(json::IsSpace, text).starts_with('{');
}

}  // namespace muster
