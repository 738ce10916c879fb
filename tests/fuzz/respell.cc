#include "fuzz/respell.h"

#include <set>

#include "base/text.h"
#include "json/reader.h"
#include "json/writer.h"

namespace muster::fuzz {
namespace {

constexpr int kDeepest = 100;

std::string RespellString(std::string_view text) {
  std::string spelt;
  for (std::size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
    end = text.find('e');
    std::string quoted;
    json::Writer(quoted).Value(text.substr(0, end));
    spelt += quoted.substr(1, quoted.size() - 2) + (end < text.size() ? "\\u0065" : "");
  }
  return Concat("\"", spelt, "\"");
}

// Object() would not tell of a key that is repeated with a null, but that null changes nothing.
std::string RespellValue(json::Reader& in, int depth) {
  if (depth > kDeepest) in.Fail("is too deep");
  std::string parts;
  const auto comma = [&] { return parts.empty() ? "" : " ,\t"; };
  std::set<std::string_view> keys;
  switch (in.Peek()) {
    case '{':
      in.Object([&](std::string_view key) {
        if (!keys.insert(key).second) in.Fail("is repeated");
        parts.insert(0, Concat(RespellString(key), " : ", RespellValue(in, depth + 1), comma()));
      });
      return Concat("{ ", parts, " }");
    case '[':
      in.Array([&] { parts += Concat(comma(), RespellValue(in, depth + 1)); });
      return Concat("[ ", parts, " ]");
    case '"': return RespellString(in.String());
    default: return std::string(in.Skip());
  }
}

}  // namespace

std::optional<std::string> Respelt(std::string_view text) {
  json::Reader in(text);
  std::string spelt = RespellValue(in, 0);
  in.ExpectEnd();
  return in.ok() ? std::optional(std::move(spelt)) : std::nullopt;
}

}  // namespace muster::fuzz
