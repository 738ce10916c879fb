#pragma once

#include <optional>
#include <vector>

#include "base/symbol.h"
#include "json/reader.h"
#include "kube/resource_list.h"
#include "objects/sample.h"

namespace muster {

struct Measurement {
  Symbol node;
  Sample sample;
  // From metrics.k8s.io, which gives amounts. They become percentages of the node's capacity.
  std::optional<ResourceList> usage;
};

// Reads a load-watcher document, or a NodeMetricsList of metrics.k8s.io.
std::vector<Measurement> ReadMetricsDocument(json::Reader& in);

}  // namespace muster
