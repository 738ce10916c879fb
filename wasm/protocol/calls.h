// The words for the module's writes, and for how they end.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/enum_names.h"

namespace muster {

enum class CallType : std::uint8_t { kStatusPatch, kBinding };
constexpr auto EnumNames(CallType) { return Names("pod_status_patch", "pod_binding"); }

enum class Outcome : std::uint8_t { kSuccess, kSkipped, kOverwritten, kFailed, kCancelled };
constexpr auto EnumNames(Outcome) {
  return Names("success", "skipped", "overwritten", "failed", "cancelled");
}

// Why there is no HTTP status: the request never left, or nobody knows what became of it.
enum class NoAnswer : std::uint8_t { kNotSent, kUnknown };
constexpr auto EnumNames(NoAnswer) { return Names("not_sent", "unknown"); }

inline constexpr std::string_view kStrategicMergePatch = "application/strategic-merge-patch+json";

// The only version in which device claims are read and written.
inline constexpr std::string_view kDeviceClaimVersion = "resource.k8s.io/v1";

// A change to it makes the scheduler try a pod again.
inline constexpr std::string_view kWakeAnnotation = "muster.sched/wake";

}  // namespace muster
