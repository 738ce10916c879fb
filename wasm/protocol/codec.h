// Writes and reads a message by the one description that its type gives:
//
//   void Fields(this auto& self, auto&& field) {
//     field("ok", self.ok);
//     field("code", self.code, kIfSet);
//   }
//
// Fields are written in that order. Reading passes over what a later minor version has added.
#pragma once

#include <concepts>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/enum_names.h"
#include "base/error.h"
#include "base/symbol.h"
#include "json/reader.h"
#include "json/writer.h"

namespace muster::protocol {

// Whether a field is written when it is empty or zero. An empty optional is then null.
enum Presence : std::uint8_t { kAlways, kIfSet };  // NOLINT(*-enum-class)

// One value, as its text.
struct RawJson {
  std::string text;

  // Of what `write(writer)` writes.
  static RawJson Of(auto&& write) {
    RawJson raw;
    json::Writer out(raw.text);
    write(out);
    return raw;
  }
  [[nodiscard]] bool empty() const { return text.empty(); }
};

// An object whose keys are data, in their order.
template <typename T>
struct Entries : std::vector<std::pair<Symbol, T>> {};

template <typename T, template <typename...> typename Template>
inline constexpr bool kIsA = false;
template <template <typename...> typename Template, typename... Arguments>
inline constexpr bool kIsA<Template<Arguments...>, Template> = true;

template <typename T>
bool IsSet(const T& value) {
  if constexpr (requires { value.empty(); }) return !value.empty();
  else if constexpr (std::constructible_from<bool, T>) return static_cast<bool>(value);
  else return true;
}

// A value may also be a function that takes the writer.
template <typename T>
void Write(json::Writer& out, const T& value);

// Into an object that is open.
void WriteFields(json::Writer& out, const auto& message) {
  message.Fields([&](std::string_view name, const auto& member, Presence presence = kAlways) {
    if (presence == kAlways || IsSet(member)) Write(out.Key(name), member);
  });
}

template <typename T>
void Write(json::Writer& out, const T& value) {
  if constexpr (requires { out.Value(value); }) {
    out.Value(value);
  } else if constexpr (std::invocable<T, json::Writer&>) {
    value(out);
  } else if constexpr (std::same_as<T, RawJson>) {
    out.Raw(value.text);
  } else if constexpr (kIsA<T, std::optional>) {
    value ? Write(out, *value) : out.Value(nullptr);
  } else if constexpr (kIsA<T, std::vector>) {
    out.Array([&] {
      for (const auto& element : value) Write(out, element);
    });
  } else if constexpr (kIsA<T, Entries>) {
    out.Object([&] {
      for (const auto& [key, member] : value) Write(out.Key(key), member);
    });
  } else if constexpr (kIsA<T, EnumArray>) {
    out.Object([&] {
      value.Each([&](auto key, const auto& member) { Write(out.Key(NameOf(key)), member); });
    });
  } else {
    out.Object([&] { WriteFields(out, value); });
  }
}

// A name that it does not know leaves an optional enum empty, and fails any other.
template <typename T>
void Read(json::Reader& in, T& value) {
  if constexpr (std::same_as<T, bool>) {
    value = in.Bool();
  } else if constexpr (std::signed_integral<T>) {
    value =
        static_cast<T>(in.Integer(std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
  } else if constexpr (NamedEnum<T>) {
    value = in.OneOf<T>();
  } else if constexpr (std::same_as<T, std::string> || std::same_as<T, Symbol>) {
    value = T(in.String());
  } else if constexpr (std::same_as<T, RawJson>) {
    value.text = in.Skip();
  } else if constexpr (kIsA<T, std::optional>) {
    using Held = T::value_type;
    if constexpr (NamedEnum<Held>) value = FromName<Held>(in.String());
    else Read(in, value.emplace());
  } else if constexpr (kIsA<T, std::vector>) {
    in.Array([&] { Read(in, value.emplace_back()); });
  } else if constexpr (kIsA<T, Entries>) {
    in.Object([&](std::string_view key) {
      auto& entry = value.emplace_back();
      entry.first = Symbol(key);
      Read(in, entry.second);
    });
  } else if constexpr (kIsA<T, EnumArray>) {
    in.Object([&](std::string_view key) {
      value.Each([&](auto name, auto& member) {
        if (NameOf(name) == key) Read(in, member);
      });
    });
  } else {
    in.Object([&](std::string_view key) {
      value.Fields([&](std::string_view name, auto& member, Presence /*presence*/ = kAlways) {
        if (name == key) Read(in, member);
      });
    });
  }
}

template <typename T>
Result<T> Parse(std::string_view text) {
  T value{};
  json::Reader in(text);
  Read(in, value);
  if (in.failed()) return std::unexpected(in.error());
  return value;
}

}  // namespace muster::protocol
