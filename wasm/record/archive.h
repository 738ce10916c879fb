// Writes and reads any state that `Format::Fields(value, field)` describes, where `field` is called
// with the name of each member and the member. A member that is absent keeps its default, so one
// that a later release adds has that in an earlier snapshot.
#pragma once

#include <bit>
#include <bitset>
#include <concepts>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>

#include "base/containers.h"
#include "base/enum_names.h"
#include "base/interned.h"
#include "base/symbol.h"
#include "json/reader.h"
#include "json/writer.h"
#include "kube/labels.h"
#include "kube/resource_list.h"
#include "record/bounds.h"

namespace muster::archive {

template <typename T, template <typename...> typename Template>
inline constexpr bool kIs = false;
template <template <typename...> typename Template, typename... Arguments>
inline constexpr bool kIs<Template<Arguments...>, Template> = true;

template <typename T>
concept Text = std::same_as<T, Symbol> || std::same_as<T, std::string>;
template <typename T>
concept Collection = !Text<T> && !std::same_as<T, Labels> && requires(T items) { items.begin(); };
template <typename T>
concept Map = Collection<T> && requires { typename T::mapped_type; };

template <typename T>
bool IsBlank(const T& value) {
  if constexpr (Text<T> || Collection<T>) return value.empty();
  else if constexpr (kIs<T, std::optional>) return !value;
  else if constexpr (std::equality_comparable<T> && !kIs<T, std::pair>) return value == T{};
  else return false;
}

template <typename T>
void Blank(T& value) {
  if constexpr (std::is_arithmetic_v<T> || Text<T> || Collection<T>) value = T{};
}

// A map's element, or any other pair.
template <typename Format, typename T>
void EachField(T& value, auto&& field) {
  if constexpr (kIs<T, std::pair>) {
    field("key", value.first);
    field("value", value.second);
  } else if constexpr (kIs<T, EnumArray>) {
    value.Each([&](auto key, auto& element) { field(NameOf(key), element); });
  } else {
    Format::Fields(value, field);
  }
}

// The members that may be left out when they are blank, because so is their default.
template <typename Format, typename T>
const std::bitset<64>& BlankByDefault() {
  static const std::bitset<64> kMembers = [] {
    std::bitset<64> members;
    std::size_t index = 0;
    T defaults{};
    EachField<Format>(defaults, [&](std::string_view /*name*/, const auto& member) {
      members[index++] = IsBlank(member);
    });
    return members;
  }();
  return kMembers;
}

// Recursive, but each call is for a smaller type.
template <typename Format, typename T>
void Save(json::Writer& out, const T& value) {
  if constexpr (std::same_as<T, double>) {
    out.Value(std::bit_cast<std::int64_t>(value));  // Six decimals would not give it back.
  } else if constexpr (std::integral<T> || NamedEnum<T> || Text<T>) {
    out.Value(value);
  } else if constexpr (kIs<T, std::optional>) {
    if (value) Save<Format>(out, *value);
  } else if constexpr (kIs<T, Interned>) {
    Save<Format>(out, *value);
  } else if constexpr (kIs<T, std::variant>) {
    out.Object([&] {
      out.Key(Format::Alternatives(value)[value.index()]);
      std::visit([&](const auto& held) { Save<Format>(out, held); }, value);
    });
  } else if constexpr (std::same_as<T, Labels>) {
    WriteLabels(out, value);
  } else if constexpr (std::same_as<T, ResourceList>) {
    WriteResourceList(out, value);
  } else if constexpr (std::same_as<T, HashSet<Symbol>>) {
    Save<Format>(out, Sorted(value));
  } else if constexpr (Collection<T>) {
    out.Array([&] {
      for (const auto& item : value) Save<Format>(out, item);
    });
  } else {
    // One description serves both directions. Nothing is changed through it here.
    out.Object([&] {
      std::size_t index = 0;
      EachField<Format>(const_cast<T&>(value), [&](std::string_view name, const auto& member) {
        if (!BlankByDefault<Format, T>()[index++] || !IsBlank(member))
          Save<Format>(out.Key(name), member);
      });
    });
  }
}

template <typename T>
T LoadNumber(json::Reader& in, std::string_view name) {
  using Stored = std::numeric_limits<std::conditional_t<sizeof(T) == 8, std::int64_t, T>>;
  const std::int64_t stored = in.Integer(Stored::min(), Stored::max());
  T number{};
  if constexpr (std::same_as<T, double>) number = std::bit_cast<double>(stored);
  else number = static_cast<T>(stored);
  if (IsWithinBounds(number, name)) return number;
  in.Fail("is out of range");
  return {};
}

// `name` is that of the member which the value is, or is an element of.
template <typename Format, typename T>
void Load(json::Reader& in, T& value, std::string_view name = {});

template <typename Format, typename T>
T Loaded(json::Reader& in, std::string_view name = {}) {
  T value{};
  Load<Format>(in, value, name);
  return value;
}

// From an object with one member, which has the name that `Format::Alternatives` gives its type.
template <typename Format, typename... Types>
void LoadVariant(json::Reader& in, std::variant<Types...>& value) {
  const auto names = Format::Alternatives(value);
  in.Object([&](std::string_view key) {
    std::size_t index = 0;
    ((names[index++] == key ? void(value = Loaded<Format, Types>(in)) : void()), ...);
  });
}

template <typename Format, typename T>
void Load(json::Reader& in, T& value, std::string_view name) {
  if constexpr (std::same_as<T, bool>) {
    value = in.Bool();
  } else if constexpr (std::is_arithmetic_v<T>) {
    value = LoadNumber<T>(in, name);
  } else if constexpr (NamedEnum<T>) {
    value = in.OneOf<T>();
  } else if constexpr (Text<T>) {
    value = T(in.String());
  } else if constexpr (kIs<T, std::optional>) {
    value = Loaded<Format, typename T::value_type>(in, name);
  } else if constexpr (kIs<T, Interned>) {
    value = T(Loaded<Format, std::remove_cvref_t<decltype(*value)>>(in));
  } else if constexpr (kIs<T, std::variant>) {
    LoadVariant<Format>(in, value);
  } else if constexpr (std::same_as<T, Labels>) {
    value = ReadLabels(in);
  } else if constexpr (std::same_as<T, ResourceList>) {
    value = ReadResourceList(in);
  } else if constexpr (Map<T>) {
    in.Array([&] {
      value.insert(Loaded<Format, std::pair<typename T::key_type, typename T::mapped_type>>(in));
    });
  } else if constexpr (Collection<T>) {
    value.clear();
    in.Array([&] { value.insert(value.end(), Loaded<Format, typename T::value_type>(in, name)); });
  } else {
    if constexpr (Format::kAbsentMeansZero)
      EachField<Format>(value, [](std::string_view /*name*/, auto& member) { Blank(member); });
    in.Object([&](std::string_view key) {
      EachField<Format>(value, [&](std::string_view field, auto& member) {
        if (field == key) Load<Format>(in, member, key);
      });
    });
  }
}

}  // namespace muster::archive
