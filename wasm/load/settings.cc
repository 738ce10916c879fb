#include "load/settings.h"

#include "base/text.h"
#include "kube/fields.h"

namespace muster {
namespace {

constexpr double kLargestFactor = 1e6;
constexpr ScoringSettings kDefaults;

// Trimaran takes a value below the meaningful range as a request for the default.
std::int32_t ReadTarget(json::Reader& in) {
  const std::int32_t target = in.Int32(-100, 100);
  return target > 0 ? target : kDefaults.target_utilization;
}

double ReadVarianceFactor(json::Reader& in) {
  const double factor = in.Number(-kLargestFactor, kLargestFactor);
  return factor < 0 ? 1 : factor;
}

double ReadMultiplier(json::Reader& in) {
  const std::string_view text = in.StringOrNumber();
  const auto multiplier = json::ParseNumber(text);
  if (multiplier && *multiplier >= 0 && *multiplier <= 1000) return *multiplier;
  in.Fail(Concat(Quote(text), " is not a number from 0 to 1000"));
  return 0;
}

}  // namespace

void ReadScoringSettings(json::Reader& in, ScoringSettings& settings) {
  const auto read_default_request = [&](std::string_view resource) {
    if (resource != "cpu") return in.FailUnknownField();
    settings.default_cpu_request = ReadQuantity(in, Scale::kMilli);
  };
  in.Object([&](std::string_view key) {
    if (key == "plugin") settings.formula = in.OneOf<Formula>();
    else if (key == "targetUtilization") settings.target_utilization = ReadTarget(in);
    else if (key == "defaultRequests") in.Object(read_default_request);
    else if (key == "defaultRequestsMultiplier") settings.request_multiplier = ReadMultiplier(in);
    else if (key == "safeVarianceMargin") settings.variance_margin = ReadVarianceFactor(in);
    else if (key == "safeVarianceSensitivity")
      settings.variance_sensitivity = ReadVarianceFactor(in);
    else if (key == "maxSampleAgeMs") settings.max_sample_age = in.Integer(kSecond, kLatestTime);
    else if (key == "extendedResources")
      settings.extended_resources = in.OneOf<ExtendedResources>();
    else in.FailUnknownField();
  });
}

}  // namespace muster
