#pragma once

#include <cstdint>
#include <vector>

#include "base/enum_names.h"
#include "base/limits.h"
#include "base/symbol.h"
#include "calls/throttle.h"
#include "gangs/settings.h"
#include "json/reader.h"
#include "load/settings.h"
#include "protocol/api_resource.h"
#include "watch/leadership.h"

namespace muster {

// Who consumes changes: nobody, the host as `reconcile` keys, or the module for group conditions.
enum class ReconcileMode : std::uint8_t { kOff, kHost, kReport };
constexpr auto EnumNames(ReconcileMode) { return Names("off", "host", "report"); }

struct Config {
  ThrottleSettings throttle;
  std::int64_t seed = 0;
  ReconcileMode reconcile = ReconcileMode::kOff;
  GangSettings gangs;
  std::vector<Symbol> scheduler_names = {Symbol("muster")};
  std::vector<ApiResource> sources;
  LeaseSettings lease;
  bool publish_load = false;
  ScoringSettings scoring;
  Limits limits;
};

// Changes the settings that the object names.
void ReadConfig(json::Reader& in, Config& config);

}  // namespace muster
