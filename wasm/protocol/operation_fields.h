// Reads the fields of an operation, which are checked strictly.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

#include "base/symbol.h"
#include "base/time.h"
#include "json/reader.h"

namespace muster::op {

// One field of an operation: where its value goes, and the function that reads it.
template <typename T, typename ReadValue>
struct Field {
  std::string_view name;
  T& target;
  ReadValue read;
  bool required;
  bool present = false;

  bool Take(json::Reader& in, std::string_view key) {
    if (key != name) return false;
    target = std::invoke(read, in);
    present = true;
    if constexpr (std::same_as<T, Symbol>) {
      if (required && target.empty()) in.Fail("is empty");
    }
    return true;
  }
};

template <typename T, typename ReadValue>
auto Required(std::string_view name, T& target, ReadValue read) {
  return Field<T, ReadValue>{name, target, read, true};
}

template <typename T, typename ReadValue>
auto Optional(std::string_view name, T& target, ReadValue read) {
  return Field<T, ReadValue>{name, target, read, false};
}

// Reads an object that may have these fields and `tag`, and no others.
void ReadTagged(json::Reader& in, std::string_view tag, auto... fields) {
  in.Object([&](std::string_view key) {
    if (!(fields.Take(in, key) || ...) && key != tag) in.FailUnknownField();
  });
  (in.Require(fields.present || !fields.required, fields.name), ...);
}

void ReadFields(json::Reader& in, auto... fields) { ReadTagged(in, "op", fields...); }

inline auto StatusField(std::int32_t& status) {
  return Optional("status", status, [](json::Reader& in) { return in.Int32(100, 599); });
}
inline auto RetryAfterField(std::optional<Millis>& pause) {
  return Optional("retryAfterMs", pause,
                  [](json::Reader& in) { return std::min(in.Integer(0, kLatestTime), kHour); });
}

}  // namespace muster::op
