#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "kube/selectors.h"
#include "kube/taints.h"
#include "objects/node.h"

namespace muster {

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

  // kube-scheduler's filters, in its order.
  [[nodiscard]] bool IsKeptOffByCordon(const Node& node) const;
  [[nodiscard]] const Taint* UntoleratedTaint(const Node& node) const;
  [[nodiscard]] bool Selects(const Node& node) const;
  [[nodiscard]] bool Allow(const Node& node) const {
    return !IsKeptOffByCordon(node) && UntoleratedTaint(node) == nullptr && Selects(node);
  }

  // The weights of the preferences that the node meets.
  [[nodiscard]] std::int64_t PreferenceFor(const Node& node) const;

  [[nodiscard]] std::uint32_t hash() const {
    return HashAll(node_selector, node_affinity, preferences, tolerations);
  }
  bool operator==(const Constraints&) const = default;
};

// Reads the value of `key`, a member of a pod's spec, if that is a constraint. Returns whether it
// is.
bool ReadConstraint(json::Reader& in, std::string_view key, Strictness strictness,
                    Constraints& constraints);

}  // namespace muster
