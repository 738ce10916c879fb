#include "cache/fit.h"

namespace muster {

std::optional<Misfit> WhyNotFit(const Shape& pod, const NodeInfo* node, const Usage& also_taken) {
  using enum Misfit::Cause;
  if (node == nullptr || !node->node) return Misfit{kUnknownNode};
  if (pod.constraints->IsKeptOffByCordon(*node->node)) return Misfit{kCordon};
  if (const Taint* taint = pod.constraints->UntoleratedTaint(*node->node))
    return Misfit{kTaint, taint->key};
  if (!pod.constraints->Selects(*node->node)) return Misfit{kSelector};
  for (const HostPort& port : pod.demand->host_ports) {
    if (node->Occupies(port) || also_taken.Occupies(port)) return Misfit{kHostPort};
  }
  std::optional<Misfit> lack;
  const auto need = [&](std::string_view resource, Amount amount) {
    if (!lack && node->Left(resource) - also_taken.Of(resource) < amount)
      lack = {kResource, resource};
  };
  need(kPods, 1);
  pod.demand->requests.Each(need);
  return lack;
}

}  // namespace muster
