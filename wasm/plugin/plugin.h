#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "load/settings.h"
#include "plugin/clock.h"
#include "plugin/node_cache.h"
#include "plugin/objects.h"

namespace muster::plugin {

// The scheduling framework's extension points, for the host's current pod and node. None of them
// can fail: a pod or node that cannot be read scores 0 and is not counted as load.
class Plugin {
 public:
  explicit Plugin(const ScoringSettings& settings)
      : settings_(settings), nodes_(settings.max_sample_age) {}

  void PreScore();
  // From 0 to 100.
  std::int32_t Score();
  // May come without PreScore: the scheduler does not score a pod that fits only one node.
  void Reserve();
  // May come in the middle of another pod's cycle, and for a pod that was never reserved.
  void Unreserve();

 private:
  void BeginCycle(std::optional<std::string_view> encoded_pod);

  ScoringSettings settings_;
  Clock clock_;
  NodeCache nodes_;
  std::optional<PodFields> pod_;  // From the start of its cycle until it is reserved.
};

}  // namespace muster::plugin
