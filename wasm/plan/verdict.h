#pragma once

#include <cstdint>
#include <string>

#include "base/enum_names.h"

namespace muster {

// Why a job has no plan.
struct Verdict {
  enum class Kind : std::uint8_t {
    kDoesNotFit,  // Proven, for now.
    kNeverFits,   // Proven, even if every other pod left.
    kUnknown,     // No node is known, or the search ran out of steps.
  };

  Kind kind = Kind::kUnknown;
  std::string why;  // What is short, and where.

  bool operator==(const Verdict&) const = default;
};
constexpr auto EnumNames(Verdict::Kind) { return Names("doesNotFit", "neverFits", "unknown"); }

}  // namespace muster
