#include "objects/placement_clues.h"

#include <algorithm>
#include <tuple>

#include "base/enum_names.h"
#include "base/text.h"

namespace muster {
namespace {

constexpr auto kReplicaLabels =
    Names("jobset.sigs.k8s.io/job-index", "ray.io/worker-group-replica-index");
constexpr auto kIndexLabels = Names(
    "kueue.x-k8s.io/pod-group-pod-index", "leaderworkerset.sigs.k8s.io/worker-index",
    "training.kubeflow.org/replica-index", "ray.io/replica-host-index", "volcano.sh/task-index",
    "batch.kubernetes.io/job-completion-index", "apps.kubernetes.io/pod-index");

constexpr auto kRequiredAnnotations =
    Names("muster.sched/require-topology", "kueue.x-k8s.io/podset-required-topology",
          "kai.scheduler/topology-required-placement");
constexpr auto kPreferredAnnotations =
    Names("muster.sched/prefer-topology", "kueue.x-k8s.io/podset-preferred-topology",
          "kai.scheduler/topology-preferred-placement");
// They split a gang into parts, or name the levels of another system's objects.
constexpr auto kUnsupportedAnnotations = Names(
    "kueue.x-k8s.io/podset-slice-required-topology",
    "kueue.x-k8s.io/podset-slice-required-topology-constraints",
    "kai.scheduler/segment-topology-required-placement", "volcano.sh/network-topology-highest-tier",
    "gang.scheduling.koordinator.sh/network-topology-spec");

// Unrolled, so that each comparison is with a literal, and most end at its length.
template <const auto& kKeys>
std::string_view* SlotFor(std::string_view key,
                          std::array<std::string_view, kKeys.size()>& values) {
  return [&]<std::size_t... kIndex>(std::index_sequence<kIndex...>) {
    std::string_view* slot = nullptr;
    std::ignore = ((key == kKeys[kIndex] && (slot = &values[kIndex]) != nullptr) || ...);
    return slot;
  }(std::make_index_sequence<kKeys.size()>());
}

std::string_view FirstGiven(const auto& values) {
  const auto first = std::ranges::find_if_not(values, &std::string_view::empty);
  return first != values.end() ? *first : std::string_view();
}

// One that cannot be a label's key is kept, to be reported as one that no node has.
Symbol KeyIn(const auto& values) {
  constexpr std::size_t kLongestKey = 317;
  const std::string_view key = FirstGiven(values);
  return key.empty() ? Symbol() : Symbol(Shorten(key, kLongestKey));
}

}  // namespace

std::string_view* PlacementClues::Label(std::string_view key) {
  if (auto* slot = SlotFor<kIndexLabels>(key, index_)) return slot;
  return SlotFor<kReplicaLabels>(key, replica_);
}

std::string_view* PlacementClues::Annotation(std::string_view key) {
  if (auto* slot = SlotFor<kRequiredAnnotations>(key, required_)) return slot;
  if (auto* slot = SlotFor<kPreferredAnnotations>(key, preferred_)) return slot;
  return SlotFor<kUnsupportedAnnotations>(key, unsupported_);
}

std::string_view PlacementClues::lws_worker_index() const {
  static_assert(kIndexLabels[1] == "leaderworkerset.sigs.k8s.io/worker-index");
  return index_[1];
}

Rank PlacementClues::ResolveRank() const {
  const auto number = [](std::string_view text) {
    return text.empty() ? 0 : std::max(ParseInteger<std::int32_t>(text).value_or(0), 0);
  };
  return {number(FirstGiven(replica_)), number(FirstGiven(index_))};
}

TopologyRequest PlacementClues::ResolveTopology() const {
  TopologyRequest request{KeyIn(required_), KeyIn(preferred_)};
  for (std::size_t i = 0; i < unsupported_.size() && request.unsupported.empty(); ++i) {
    if (!unsupported_[i].empty()) request.unsupported = Symbol(kUnsupportedAnnotations[i]);
  }
  return request;
}

}  // namespace muster
