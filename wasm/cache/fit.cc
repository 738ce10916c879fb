#include "cache/fit.h"

#include <algorithm>

namespace muster {

namespace {

bool Bars(const Shape& pod, const Node& node) {
  return pod.constraints->UntoleratedTaint(node) != nullptr || !pod.constraints->Selects(node);
}

// Whether `is_short(resource, amount)` for something that the pod requests and the node lists.
bool LacksListed(const Shape& pod, const Node& node, const auto& is_short) {
  bool lacks = false;
  const auto need = [&](std::string_view resource, Amount amount) {
    lacks = lacks || (is_short(resource, amount) && node.allocatable.Find(resource));
  };
  need(kPods, 1);
  pod.demand->requests.Each(need);
  return lacks;
}

}  // namespace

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

bool IsKnownNotToFit(const Shape& pod, const NodeInfo* node, const Usage& also_taken) {
  if (node == nullptr || !node->node) return false;
  const auto is_taken = [&](const HostPort& port) {
    return node->Occupies(port) || also_taken.Occupies(port);
  };
  const auto is_short = [&](std::string_view resource, Amount amount) {
    return node->Left(resource) - also_taken.Of(resource) < amount;
  };
  return Bars(pod, *node->node) || std::ranges::any_of(pod.demand->host_ports, is_taken) ||
         LacksListed(pod, *node->node, is_short);
}

bool IsKnownToOverbook(const Shape& pod, const NodeInfo* node) {
  if (node == nullptr || !node->node) return false;
  const auto is_short = [&](std::string_view resource, Amount) { return node->Left(resource) < 0; };
  if (Bars(pod, *node->node) || LacksListed(pod, *node->node, is_short)) return true;
  if (pod.demand->host_ports.empty()) return false;
  Usage others = node->placed;
  others.Count(*pod.demand, -1);
  return std::ranges::any_of(pod.demand->host_ports, [&](const HostPort& port) {
    return others.Occupies(port) || node->promised.Occupies(port);
  });
}

bool CouldEverUse(const Shape& pod, const Node& node) {
  bool is_large_enough = true;
  pod.demand->requests.Each([&](std::string_view resource, Amount amount) {
    is_large_enough = is_large_enough && amount <= node.Allocatable(resource);
  });
  return is_large_enough && pod.constraints->Allow(node);
}

}  // namespace muster
