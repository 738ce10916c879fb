#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "kube/selectors.h"
#include "kube/taints.h"
#include "objects/node.h"

namespace muster {

// A required affinity or anti-affinity to the pods that it selects.
struct PodAffinityTerm {
  Symbol topology_key;
  LabelSelector selector;

  [[nodiscard]] std::uint32_t hash() const { return HashAll(topology_key, selector); }
  bool operator==(const PodAffinityTerm&) const = default;
};

// Where a pod may go, and would like to, whatever room there is.
struct Constraints {
  struct Preference {
    std::int32_t weight = 0;
    NodeSelectorTerm term;

    [[nodiscard]] std::uint32_t hash() const { return HashAll(weight, term); }
    bool operator==(const Preference&) const = default;
  };

  LabelSelector node_selector;
  std::optional<NodeSelector> node_affinity;
  std::vector<Preference> preferences;
  std::vector<Toleration> tolerations;
  // The terms for its own namespace that select the pod itself. Two pods that have the same one
  // select each other, which is all that Muster can know without keeping every pod's labels.
  std::vector<PodAffinityTerm> beside_peers;
  std::vector<PodAffinityTerm> apart_from_peers;
  // Every required anti-affinity, whatever namespaces it names.
  std::vector<PodAffinityTerm> repelled;
  bool has_unchecked_rules = false;  // Other rules about other pods.
  bool has_unchecked_wishes = false;

  // Leaves of the terms that were read only those that select a pod with these labels.
  void KeepTermsThatSelect(const Labels& own);

  // kube-scheduler's filters, in its order.
  [[nodiscard]] bool IsKeptOffByCordon(const Node& node) const;
  [[nodiscard]] const Taint* UntoleratedTaint(const Node& node) const;
  [[nodiscard]] bool Selects(const Node& node) const;
  [[nodiscard]] bool Allow(const Node& node) const {
    return !IsKeptOffByCordon(node) && UntoleratedTaint(node) == nullptr && Selects(node);
  }

  // By a PreferNoSchedule taint.
  [[nodiscard]] bool IsDiscouragedBy(const Node& node) const;
  // The weights of the preferences that the node meets.
  [[nodiscard]] std::int64_t PreferenceFor(const Node& node) const;

  [[nodiscard]] std::uint32_t hash() const {
    return HashAll(node_selector, node_affinity, preferences, tolerations, beside_peers,
                   apart_from_peers, repelled, has_unchecked_rules, has_unchecked_wishes);
  }
  bool operator==(const Constraints&) const = default;
};

// Reads the value of `key`, a member of a pod's spec, if that is a constraint. Returns whether it
// is.
bool ReadConstraint(json::Reader& in, std::string_view key, Strictness strictness,
                    Constraints& constraints);

}  // namespace muster
