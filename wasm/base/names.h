// Kubernetes' rules for names. Names go into request paths, so nothing else is let in.
#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/symbol.h"
#include "base/text.h"

namespace muster {

constexpr bool IsLowerAlphanumeric(char c) { return IsDigit(c) || (c >= 'a' && c <= 'z'); }
constexpr bool IsAlphanumeric(char c) { return IsLowerAlphanumeric(c) || (c >= 'A' && c <= 'Z'); }

// The name of a pod, a node or most other objects.
constexpr bool IsDnsSubdomain(std::string_view name) {
  char previous = '.';
  for (const char c : name) {
    const bool fits = IsLowerAlphanumeric(c) || (c == '-' && previous != '.') ||
                      (c == '.' && IsLowerAlphanumeric(previous));
    if (!fits) return false;
    previous = c;
  }
  return name.size() <= 253 && IsLowerAlphanumeric(previous);
}

// The name of a namespace.
constexpr bool IsDnsLabel(std::string_view name) {
  return name.size() <= 63 && IsDnsSubdomain(name) && !name.contains('.');
}

// A condition type or a label key, such as "example.com/Ready".
constexpr bool IsQualifiedName(std::string_view name) {
  if (const auto slash = name.find('/'); slash != std::string_view::npos) {
    if (!IsDnsSubdomain(name.substr(0, slash))) return false;
    name.remove_prefix(slash + 1);
  }
  const auto allowed = [](char c) { return IsAlphanumeric(c) || c == '-' || c == '_' || c == '.'; };
  return !name.empty() && name.size() <= 63 && IsAlphanumeric(name.front()) &&
         IsAlphanumeric(name.back()) && std::ranges::all_of(name, allowed);
}

// The part of an apiVersion before its slash; empty for the core group.
constexpr std::string_view ApiGroupOf(std::string_view api_version) {
  const auto slash = api_version.rfind('/');
  return slash == std::string_view::npos ? "" : api_version.substr(0, slash);
}

struct ObjectName {
  Symbol ns;
  Symbol name;

  bool operator==(const ObjectName&) const = default;
  std::strong_ordering operator<=>(const ObjectName&) const = default;
  [[nodiscard]] std::uint32_t hash() const { return ns.hash() * 31 + name.hash(); }
  [[nodiscard]] std::string ToString() const { return Concat(ns, "/", name); }
};

}  // namespace muster
