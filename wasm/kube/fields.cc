#include "kube/fields.h"

#include <algorithm>

#include "base/names.h"
#include "base/text.h"
#include "base/timestamp.h"

namespace muster {
namespace {

// The API server takes a quantity with spaces around it.
std::string_view WithoutSpaces(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  return text;
}

}  // namespace

Symbol ReadName(json::Reader& in) {
  const std::string_view name = in.String();
  if (name.empty() || IsDnsSubdomain(name)) return Symbol(name);
  in.Fail(Concat(Quote(name), " is not a valid name: use up to 253 of a-z, 0-9, '-' and '.'"));
  return {};
}

Symbol ReadNamespace(json::Reader& in) {
  const std::string_view name = in.String();
  if (name.empty() || IsDnsLabel(name)) return Symbol(name);
  in.Fail(Concat(Quote(name), " is not a valid namespace: use up to 63 of a-z, 0-9 and '-'"));
  return {};
}

Symbol ReadIdentifier(json::Reader& in) {
  const std::string_view text = in.String();
  if (text.size() <= 256) return Symbol(text);
  in.Fail("is longer than 256 bytes");
  return {};
}

Millis ReadTimestamp(json::Reader& in) {
  const std::string_view text = in.String();
  const auto time = ParseTimestamp(text);
  if (!time) in.Fail(Concat(Quote(text), " is not a time such as 2006-01-02T15:04:05Z"));
  return std::clamp<Millis>(time.value_or(0), 0, kLatestTime);
}

std::int64_t ReadQuantity(json::Reader& in, Scale scale) {
  const std::string_view text = in.StringOrNumber();
  const auto quantity = ParseQuantity(WithoutSpaces(text), scale);
  if (quantity && *quantity >= 0) return *quantity;
  in.Fail(
      Concat(Quote(text), quantity ? " is negative" : " is not a quantity such as 500m or 2Gi"));
  return 0;
}

std::uint64_t ParseVersion(std::string_view resource_version) {
  const std::int64_t version = ParseInteger<std::int64_t>(resource_version).value_or(0);
  return version > 0 ? static_cast<std::uint64_t>(version) : 0;
}

Controller ReadController(json::Reader& in) {
  Controller first;
  bool found = false;
  in.Array([&] {
    Controller owner;
    bool controls = false;
    in.Object([&](std::string_view key) {
      if (key == "apiVersion") owner.api_version = in.String();
      else if (key == "kind") owner.kind = in.String();
      else if (key == "name") owner.name = in.String();
      else if (key == "uid") owner.uid = in.String();
      else if (key == "controller") controls = in.Bool();
    });
    if (controls && !found) first = owner;
    found = found || controls;
  });
  return first;
}

}  // namespace muster
