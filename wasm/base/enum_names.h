#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>
#include <utility>

namespace muster {

// An enum that appears in messages declares `constexpr auto EnumNames(Enum)` beside itself,
// returning `Names(...)` in the order of its enumerators.
template <typename Enum>
concept NamedEnum = requires(Enum value) { EnumNames(value); };

constexpr auto Names(const auto&... names) {
  return std::array<std::string_view, sizeof...(names)>{names...};
}

template <NamedEnum Enum>
inline constexpr auto kNamesOf = EnumNames(Enum{});

template <NamedEnum Enum>
constexpr std::string_view NameOf(Enum value) {
  return kNamesOf<Enum>[std::to_underlying(value)];
}

template <NamedEnum Enum>
constexpr std::optional<Enum> FromName(std::string_view name) {
  for (std::size_t i = 0; i < kNamesOf<Enum>.size(); ++i) {
    if (kNamesOf<Enum>[i] == name) return static_cast<Enum>(i);
  }
  return std::nullopt;
}

// One `T` for each enumerator.
template <typename Enum, typename T>
struct EnumArray {
  std::array<T, kNamesOf<Enum>.size()> values{};

  T& operator[](Enum key) { return values[std::to_underlying(key)]; }
  const T& operator[](Enum key) const { return values[std::to_underlying(key)]; }

  // Calls `visit(key, element)` for each.
  void Each(this auto&& self, auto&& visit) {
    for (std::size_t i = 0; i < self.values.size(); ++i)
      visit(static_cast<Enum>(i), self.values[i]);
  }
};

template <NamedEnum Enum>
constexpr auto AllOf() {
  std::array<Enum, kNamesOf<Enum>.size()> all{};
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = static_cast<Enum>(i);
  return all;
}

}  // namespace muster
