// Jobs that a cluster was given, to be played again.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/cluster/objects.h"
#include "sim/model/notes.h"

namespace muster::sim {

inline constexpr std::string_view kUsualGpu = "nvidia.com/gpu";

constexpr bool IsGpu(std::string_view resource) { return resource.ends_with("/gpu"); }

inline Amount GpusIn(const ResourceList& list) {
  Amount gpus = 0;
  list.Each([&](std::string_view name, Amount amount) { gpus += IsGpu(name) ? amount : 0; });
  return gpus;
}

// A gang that runs for a known time, once all its pods are bound.
struct PastJob {
  struct Part {
    std::int32_t pods = 0;
    Shape shape;
  };

  std::string name;  // Any text. Several jobs may have the same.
  Symbol ns;         // Empty if it names none.
  Symbol queue;
  std::int32_t priority = 0;
  Millis submit = 0;
  Millis duration = 0;
  Millis run_time = 0;  // What it tells the queue, or 0.
  std::vector<Part> parts;
  TopologyRequest topology;

  [[nodiscard]] Symbol Namespace() const { return ns.empty() ? Symbol("default") : ns; }
  [[nodiscard]] std::int64_t Pods() const {
    std::int64_t pods = 0;
    for (const Part& part : parts) pods += part.pods;
    return pods;
  }
  [[nodiscard]] Amount Gpus() const {
    Amount gpus = 0;
    for (const Part& part : parts) gpus += part.pods * GpusIn(part.shape.demand->requests);
    return gpus;
  }
};

// A pod that Muster did not place. It keeps its node and its times.
struct Resident {
  Symbol node;
  Shape shape;
  Millis from = 0;
  Millis until = 0;
};

struct NodeChange {
  Millis at = 0;
  Node node;
  bool is_deletion = false;
};

// Its times are on the scale of the input, which for timestamps is Unix time.
struct History {
  Millis start = 0;
  std::vector<PastJob> jobs;
  // Only a recording has these.
  std::vector<NodeChange> nodes;
  std::vector<Resident> residents;
  Notes notes;
};

}  // namespace muster::sim
