#pragma once

#include <string_view>
#include <vector>

#include "base/symbol.h"
#include "base/time.h"
#include "json/reader.h"
#include "kube/resource_list.h"

namespace muster {

// Of a namespace that no queue names. The settings may give it a guarantee and a limit too.
inline constexpr std::string_view kDefaultQueue = "default";

// A team's part of the cluster.
struct Queue {
  static constexpr double kLeastWeight = 0.001;

  Symbol name;
  std::vector<Symbol> namespaces;  // In which "*" stands for any text.
  ResourceList guaranteed;
  ResourceList limit;
  double weight = 1;

  bool operator==(const Queue&) const = default;
};

struct QueueSettings {
  std::vector<Queue> queues;
  Millis patience = 30 * kMinute;  // Of a reservation that gains no room.
  bool hides_other_namespaces = false;
  bool preemption = false;
  Millis min_run_time = 0;  // Before which a job is not preempted.

  // The names of those that a namespace may use, which are never none. The first is its usual one.
  [[nodiscard]] std::vector<Symbol> QueuesOf(const Symbol& ns) const;

  bool operator==(const QueueSettings&) const = default;
};

std::vector<Queue> ReadQueues(json::Reader& in);

}  // namespace muster
