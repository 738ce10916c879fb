#pragma once

#include <cstdint>

#include "base/enum_names.h"
#include "base/time.h"
#include "json/reader.h"

namespace muster {

enum class Formula : std::uint8_t { kTargetLoadPacking, kLoadVariationRiskBalancing };
constexpr auto EnumNames(Formula) {
  return Names("TargetLoadPacking", "LoadVariationRiskBalancing");
}

// How a pod that asks for a GPU or another extended resource is scored.
enum class ExtendedResources : std::uint8_t { kNeutral, kByLoad };
constexpr auto EnumNames(ExtendedResources) { return Names("neutral", "byLoad"); }

struct ScoringSettings {
  Formula formula = Formula::kTargetLoadPacking;
  std::int32_t target_utilization = 40;
  std::int64_t default_cpu_request = 1000;
  double request_multiplier = 1.5;
  double variance_margin = 1;
  double variance_sensitivity = 1;
  Millis max_sample_age = 5 * kMinute;
  ExtendedResources extended_resources = ExtendedResources::kNeutral;
};

// Changes the settings that the object names.
void ReadScoringSettings(json::Reader& in, ScoringSettings& settings);

}  // namespace muster
