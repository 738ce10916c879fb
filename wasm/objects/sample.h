#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/error.h"
#include "base/time.h"

namespace muster {

inline constexpr std::string_view kLoadAnnotation = "muster.sched/load";
inline constexpr double kLargestPercent = 1e6;

// One node's measured load, in percent.
struct Sample {
  Millis end = 0;  // Of the window that was measured.
  std::optional<double> cpu;
  std::optional<double> cpu_average;  // Where it differs from `cpu`, the latest figure.
  std::optional<double> cpu_deviation;
  std::optional<double> memory;
  std::optional<double> memory_deviation;
  Millis first_read = 0;

  // A sample from the future ages from when it was first read, so that a wrong clock cannot keep
  // it fresh for ever.
  [[nodiscard]] Millis Dated(Millis now) const { return end <= now ? end : first_read; }
};

// Replaces `known` with `read`. Reading the same sample again does not make it younger.
void Refresh(std::optional<Sample>& known, const std::optional<Sample>& read, Millis now);

// The value of the annotation `muster.sched/load`.
Result<Sample> ParseLoadAnnotation(std::string_view text);
std::string FormatLoadAnnotation(const Sample& sample);

}  // namespace muster
