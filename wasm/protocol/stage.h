#pragma once

#include <cstdint>

#include "base/enum_names.h"

namespace muster {

// Each member of a group is in exactly one.
enum class Stage : std::uint8_t {
  kGated,
  kPending,
  kAssumed,
  kBound,
  kTerminating,
  kSucceeded,
  kFailed
};
constexpr auto EnumNames(Stage) {
  return Names("gated", "pending", "assumed", "bound", "terminating", "succeeded", "failed");
}

constexpr bool IsLive(Stage stage) { return stage <= Stage::kBound; }

}  // namespace muster
