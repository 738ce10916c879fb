#include "sim/cluster/fit.h"

#include <algorithm>
#include <set>

namespace muster::sim {
namespace {

bool Meets(const Node& node, const Requirement& requirement) {
  const Symbol* value = requirement.on_name ? &node.name : node.offer.labels.Find(requirement.key);
  const Operator op = requirement.op;
  if (value == nullptr) return op == Operator::kNotIn || op == Operator::kDoesNotExist;
  if (op == Operator::kExists || op == Operator::kDoesNotExist) return op == Operator::kExists;
  if (op == Operator::kIn || op == Operator::kNotIn)
    return (std::ranges::count(requirement.values, *value) != 0) == (op == Operator::kIn);
  const auto number = ParseInteger<std::int64_t>(*value);
  const auto bound = ParseInteger<std::int64_t>(requirement.values.front());
  return number && bound && (op == Operator::kGt ? *number > *bound : *number < *bound);
}

bool IsSelected(const PodSpec& pod, const Node& node) {
  for (const auto& [key, wanted] : pod.node_selector.entries) {
    const Symbol* value = node.offer.labels.Find(key);
    if (value == nullptr || *value != wanted) return false;
  }
  const auto meets = [&](const Requirement& requirement) { return Meets(node, requirement); };
  return !pod.node_affinity ||
         std::ranges::any_of(*pod.node_affinity, [&](const AffinityTerm& term) {
           return !term.empty() && std::ranges::all_of(term, meets);
         });
}

bool Tolerates(const PodSpec& pod, const Taint& taint) {
  return std::ranges::any_of(pod.tolerations, [&](const Toleration& toleration) {
    const auto& [key, value, effect] = toleration.taint;
    return (effect == Effect::kAny || effect == taint.effect) &&
           (key.empty() || key == taint.key) && (toleration.any_value || value == taint.value);
  });
}

}  // namespace

bool Fits(const PodSpec& pod, const Node& node, const Amounts& used, Rejections* why) {
  const auto reject = [why](const auto&... reason) {
    if (why != nullptr) ++(*why)[Concat(reason...)];
    return false;
  };
  if (node.offer.cordoned &&
      !Tolerates(pod, {Symbol("node.kubernetes.io/unschedulable"), {}, Effect::kNoSchedule})) {
    return reject("node(s) were unschedulable");
  }
  for (const Taint& taint : node.offer.taints) {
    if (taint.effect != Effect::kPreferNoSchedule && !Tolerates(pod, taint))
      return reject("node(s) had untolerated taint {", taint.key, ": ", taint.value, "}");
  }
  if (!IsSelected(pod, node)) return reject("node(s) didn't match Pod's node affinity/selector");

  bool fits = true;
  for (const auto& [name, amount] : pod.requests.entries) {
    if (used.Get(name) + amount <= node.offer.allocatable.Get(name)) continue;
    fits = name == "pods" ? reject("Too many pods") : reject("Insufficient ", name);
  }
  return fits;
}

std::string NoNodeMessage(std::size_t nodes, const Rejections& why) {
  if (nodes == 0) return "no nodes available to schedule pods";
  std::set<std::string> sorted;
  for (const auto& [reason, count] : why) sorted.insert(Concat(count, " ", reason));
  std::string reasons;
  for (const std::string& reason : sorted) reasons += Concat(reasons.empty() ? "" : ", ", reason);
  return Concat("0/", nodes, " nodes are available: ", reasons, ".");
}

}  // namespace muster::sim
