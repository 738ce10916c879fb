#include "objects/constraints.h"

#include <algorithm>

namespace muster {
namespace {

using json::Reader;

Constraints::Preference ReadPreference(Reader& in, Strictness strictness) {
  Constraints::Preference preference;
  in.Object([&](std::string_view key) {
    if (key == "weight") preference.weight = in.Int32(0, 100);
    else if (key == "preference") preference.term = ReadNodeSelectorTerm(in, strictness);
    else OnUnknownField(in, strictness);
  });
  return preference;
}

void ReadNodeAffinity(Reader& in, Strictness strictness, Constraints& constraints) {
  in.Object([&](std::string_view key) {
    if (key == "requiredDuringSchedulingIgnoredDuringExecution")
      constraints.node_affinity = ReadNodeSelector(in, strictness);
    else if (key == "preferredDuringSchedulingIgnoredDuringExecution")
      constraints.preferences = in.List([&](Reader&) { return ReadPreference(in, strictness); });
  });
}

}  // namespace

bool Constraints::IsKeptOffByCordon(const Node& node) const {
  return node.cordoned && !Tolerates(tolerations, CordonTaint());
}

const Taint* Constraints::UntoleratedTaint(const Node& node) const {
  const auto taint = std::ranges::find_if(node.taints, [&](const Taint& each) {
    return each.forbids() && !Tolerates(tolerations, each);
  });
  return taint != node.taints.end() ? &*taint : nullptr;
}

bool Constraints::Selects(const Node& node) const {
  return Matches(node_selector, node.labels) &&
         (!node_affinity || Matches(*node_affinity, node.name, node.labels));
}

std::int64_t Constraints::PreferenceFor(const Node& node) const {
  std::int64_t sum = 0;
  for (const auto& [weight, term] : preferences) {
    if (term.Matches(node.name, node.labels)) sum += weight;
  }
  return sum;
}

bool ReadConstraint(Reader& in, std::string_view key, Strictness strictness,
                    Constraints& constraints) {
  if (key == "nodeSelector") {
    constraints.node_selector = SelectorFor(ReadLabels(in));
  } else if (key == "affinity") {
    in.Member("nodeAffinity", [&] { ReadNodeAffinity(in, strictness, constraints); });
  } else if (key == "tolerations") {
    constexpr std::size_t kUsual = 4;
    constraints.tolerations.reserve(kUsual);
    in.Array([&] { constraints.tolerations.push_back(ReadToleration(in, strictness)); });
  } else {
    return false;
  }
  return true;
}

}  // namespace muster
