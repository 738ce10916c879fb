#pragma once

#include <cstdint>

#include "base/enum_names.h"
#include "json/reader.h"

namespace muster {

// What the API server sends has been validated, and may be from a later Kubernetes. In a manifest
// that somebody typed, what is unknown or missing is a slip.
enum class Strictness : std::uint8_t { kFromServer, kAsTyped };

inline void OnUnknownField(json::Reader& in, Strictness strictness) {
  if (strictness == Strictness::kAsTyped) in.FailUnknownField();
}

template <NamedEnum Enum>
Enum ReadEnum(json::Reader& in, Strictness strictness, Enum if_unknown) {
  if (strictness == Strictness::kAsTyped) return in.OneOf<Enum>();
  return FromName<Enum>(in.String()).value_or(if_unknown);
}

}  // namespace muster
