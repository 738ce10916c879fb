#include "kube/selectors.h"

#include <algorithm>
#include <optional>

#include "base/text.h"
#include "kube/fields.h"

namespace muster {
namespace {

using json::Reader;

// One with an operator from a later Kubernetes rules nothing out.
Requirement ReadRequirement(Reader& in, Strictness strictness) {
  Requirement requirement;
  std::optional<Operator> op;
  in.Object([&](std::string_view key) {
    if (key == "key") requirement.key = Symbol(in.String());
    else if (key == "operator")
      op = strictness == Strictness::kAsTyped ? in.OneOf<Operator>()
                                              : FromName<Operator>(in.String());
    else if (key == "values")
      requirement.values = in.List([](Reader& value) { return Symbol(value.String()); });
    else OnUnknownField(in, strictness);
  });
  if (strictness == Strictness::kAsTyped) {
    in.Require(!requirement.key.empty(), "key");
    in.Require(op.has_value(), "operator");
    if (op != Operator::kExists && op != Operator::kDoesNotExist)
      in.Require(!requirement.values.empty(), "values");
  }
  if (!op) return {.op = Operator::kNotIn};
  requirement.op = *op;
  return requirement;
}

void ReadRequirements(Reader& in, Strictness strictness, std::vector<Requirement>& requirements) {
  in.Array([&] { requirements.push_back(ReadRequirement(in, strictness)); });
}

}  // namespace

bool Requirement::IsMetBy(const Symbol* value) const {
  using enum Operator;
  if (value == nullptr) return op == kNotIn || op == kDoesNotExist;
  if (op == kExists || op == kDoesNotExist) return op == kExists;
  if (op == kIn || op == kNotIn) return (std::ranges::count(values, *value) != 0) == (op == kIn);
  const auto number = ParseInteger<std::int64_t>(*value);
  const auto bound = values.size() == 1 ? ParseInteger<std::int64_t>(values[0]) : std::nullopt;
  return number && bound && (op == kGt ? *number > *bound : *number < *bound);
}

bool Matches(const LabelSelector& selector, const Labels& labels) {
  return std::ranges::all_of(selector, [&](const Requirement& requirement) {
    return requirement.IsMetBy(labels.Find(requirement.key));
  });
}

LabelSelector SelectorFor(const Labels& labels) {
  LabelSelector selector;
  for (const auto& [key, value] : labels) selector.push_back({key, Operator::kIn, {value}});
  return selector;
}

bool NodeSelectorTerm::Matches(const Symbol& name, const Labels& labels) const {
  const auto has_name = [&](const Requirement& requirement) { return requirement.IsMetBy(&name); };
  return (!on_labels.empty() || !on_name.empty()) && muster::Matches(on_labels, labels) &&
         std::ranges::all_of(on_name, has_name);
}

bool Matches(const NodeSelector& selector, const Symbol& name, const Labels& labels) {
  return std::ranges::any_of(selector,
                             [&](const auto& term) { return term.Matches(name, labels); });
}

LabelSelector ReadLabelSelector(Reader& in, Strictness strictness) {
  Labels labels;
  LabelSelector expressions;
  in.Object([&](std::string_view key) {
    if (key == "matchLabels") labels = ReadLabels(in);
    else if (key == "matchExpressions") ReadRequirements(in, strictness, expressions);
    else OnUnknownField(in, strictness);
  });
  LabelSelector selector = SelectorFor(labels);
  selector.insert(selector.end(), expressions.begin(), expressions.end());
  return selector;
}

NodeSelectorTerm ReadNodeSelectorTerm(Reader& in, Strictness strictness) {
  NodeSelectorTerm term;
  in.Object([&](std::string_view key) {
    if (key == "matchExpressions") ReadRequirements(in, strictness, term.on_labels);
    else if (key == "matchFields") ReadRequirements(in, strictness, term.on_name);
    else OnUnknownField(in, strictness);
  });
  return term;
}

NodeSelector ReadNodeSelector(Reader& in, Strictness strictness) {
  std::optional<NodeSelector> selector;
  in.Member("nodeSelectorTerms", [&] {
    selector = in.List([&](Reader& term) { return ReadNodeSelectorTerm(term, strictness); });
  });
  if (strictness == Strictness::kAsTyped) in.Require(selector.has_value(), "nodeSelectorTerms");
  return std::move(selector).value_or(NodeSelector());
}

}  // namespace muster
