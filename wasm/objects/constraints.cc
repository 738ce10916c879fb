#include "objects/constraints.h"

#include <algorithm>

#include "kube/fields.h"

namespace muster {
namespace {

using json::Reader;

constexpr std::string_view kRequired = "requiredDuringSchedulingIgnoredDuringExecution";
constexpr std::string_view kPreferred = "preferredDuringSchedulingIgnoredDuringExecution";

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
    if (key == kRequired) constraints.node_affinity = ReadNodeSelector(in, strictness);
    else if (key == kPreferred)
      constraints.preferences = in.List([&](Reader&) { return ReadPreference(in, strictness); });
  });
}

// Nothing for a term that selects no pod.
std::optional<PodAffinityTerm> ReadPodAffinityTerm(Reader& in, Strictness strictness,
                                                   bool& names_namespaces) {
  Symbol key;
  std::optional<LabelSelector> selector;
  in.Object([&](std::string_view field) {
    if (field == "topologyKey") key = ReadIdentifier(in);
    else if (field == "labelSelector") selector = ReadLabelSelector(in, strictness);
    else if (field == "namespaces") in.Array([&] { names_namespaces = true; });
    else if (field == "namespaceSelector")
      names_namespaces = !ReadLabelSelector(in, strictness).empty() || names_namespaces;
  });
  if (key.empty() || !selector) return std::nullopt;
  return PodAffinityTerm{key, std::move(*selector)};
}

void ReadPodAffinity(Reader& in, Strictness strictness, bool repels, Constraints& constraints) {
  constexpr std::size_t kMostChecked = 8;
  auto& terms = repels ? constraints.apart_from_peers : constraints.beside_peers;
  in.Object([&](std::string_view key) {
    if (key == kPreferred) in.Array([&] { constraints.has_unchecked_wishes = true; });
    if (key != kRequired) return;
    in.Array([&] {
      bool names_namespaces = false;
      auto term = ReadPodAffinityTerm(in, strictness, names_namespaces);
      if (term && repels) constraints.repelled.push_back(*term);
      if (term && !names_namespaces && terms.size() < kMostChecked)
        terms.push_back(std::move(*term));
      else constraints.has_unchecked_rules = true;
    });
  });
}

void ReadSpreadConstraint(Reader& in, Constraints& constraints) {
  bool is_wish = false;
  in.Member("whenUnsatisfiable", [&] { is_wish = in.String() == "ScheduleAnyway"; });
  (is_wish ? constraints.has_unchecked_wishes : constraints.has_unchecked_rules) = true;
}

void ReadAffinity(Reader& in, Strictness strictness, Constraints& constraints) {
  in.Object([&](std::string_view key) {
    if (key == "nodeAffinity") ReadNodeAffinity(in, strictness, constraints);
    else if (key == "podAffinity") ReadPodAffinity(in, strictness, /*repels=*/false, constraints);
    else if (key == "podAntiAffinity")
      ReadPodAffinity(in, strictness, /*repels=*/true, constraints);
  });
}

}  // namespace

void Constraints::KeepTermsThatSelect(const Labels& own) {
  const auto selects_others = [&](const auto& term) { return !Matches(term.selector, own); };
  const auto dropped =
      std::erase_if(beside_peers, selects_others) + std::erase_if(apart_from_peers, selects_others);
  has_unchecked_rules = has_unchecked_rules || dropped > 0;
}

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

bool Constraints::IsDiscouragedBy(const Node& node) const {
  return std::ranges::any_of(node.taints, [&](const Taint& taint) {
    return taint.effect == Effect::kPreferNoSchedule && !Tolerates(tolerations, taint);
  });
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
    ReadAffinity(in, strictness, constraints);
  } else if (key == "topologySpreadConstraints") {
    in.Array([&] { ReadSpreadConstraint(in, constraints); });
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
