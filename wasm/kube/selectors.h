// Label and node selectors, which match as those of Kubernetes do.
#pragma once

#include <cstdint>
#include <vector>

#include "base/enum_names.h"
#include "kube/labels.h"
#include "kube/strictness.h"

namespace muster {

enum class Operator : std::uint8_t { kIn, kNotIn, kExists, kDoesNotExist, kGt, kLt };
constexpr auto EnumNames(Operator) {
  return Names("In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt");
}

struct Requirement {
  Symbol key;
  Operator op = Operator::kIn;
  std::vector<Symbol> values;

  // `value` is null if there is no label with the key.
  [[nodiscard]] bool IsMetBy(const Symbol* value) const;
  [[nodiscard]] std::uint32_t hash() const { return HashAll(key, op, values); }
  bool operator==(const Requirement&) const = default;
};

// All its requirements must be met.
using LabelSelector = std::vector<Requirement>;

bool Matches(const LabelSelector& selector, const Labels& labels);
// The selector for objects that have all these labels.
LabelSelector SelectorFor(const Labels& labels);

struct NodeSelectorTerm {
  LabelSelector on_labels;
  std::vector<Requirement> on_name;

  // An empty term matches no node.
  [[nodiscard]] bool Matches(const Symbol& name, const Labels& labels) const;
  [[nodiscard]] std::uint32_t hash() const { return HashAll(on_labels, on_name); }
  bool operator==(const NodeSelectorTerm&) const = default;
};

// One of its terms must match.
using NodeSelector = std::vector<NodeSelectorTerm>;

bool Matches(const NodeSelector& selector, const Symbol& name, const Labels& labels);

LabelSelector ReadLabelSelector(json::Reader& in, Strictness strictness);
NodeSelectorTerm ReadNodeSelectorTerm(json::Reader& in, Strictness strictness);
NodeSelector ReadNodeSelector(json::Reader& in, Strictness strictness);

}  // namespace muster
