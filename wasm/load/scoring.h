// Trimaran's two formulas, as pure functions.
#pragma once

#include <cstdint>
#include <optional>

#include "base/enum_names.h"
#include "base/time.h"
#include "load/node_load.h"
#include "load/settings.h"
#include "objects/demand.h"

namespace muster {

// What a score rests on.
enum class Basis : std::uint8_t {
  kSample,
  kNoSample,     // Requests, because nothing that the formula uses was measured.
  kStaleSample,  // Requests, because the sample is past its age limit.
  kNeutral,      // Nothing: the pod wants an extended resource.
  kUnknownNode,
};
constexpr auto EnumNames(Basis) {
  return Names("sample", "no_sample", "stale_sample", "extended_resource", "unknown_node");
}

// One resource's part in a score, in millicores or bytes.
struct Terms {
  double capacity = 0;
  double base = 0;  // Measured, or else requested by the pods that are not recent.
  double deviation = 0;
  double recent = 0;
  double pod = 0;
  double percent = 0;  // The expected utilisation with the pod on the node.
  double score = 0;
};

struct Score {
  std::int32_t value = 0;  // Trimaran's, from 0 to 100.
  // The same, except that the cooler node still wins where the formula has gone flat. Pods are
  // placed by this.
  std::int32_t rank = 0;
  Basis basis = Basis::kUnknownNode;
  std::int32_t recent_pods = 0;
  std::optional<Terms> cpu;
  std::optional<Terms> memory;
};

// Everything that one node's score depends on.
struct ScoredNode {
  const ResourceList& capacity;
  const ResourceList& allocatable;
  const ResourceList& requested;  // By all its pods, recent ones too.
  const NodeLoad& load;
};

// Whether all nodes score alike for the pod.
bool IsNeutral(const ScoringSettings& settings, const Demand& pod);
// `node` is null for a node that is not known.
Score ScoreNode(const ScoringSettings& settings, const Demand& pod, const ScoredNode* node,
                Millis now);

}  // namespace muster
