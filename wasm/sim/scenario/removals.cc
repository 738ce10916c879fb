// The steps that take pods and nodes away.
#include <algorithm>

#include "sim/scenario/simulation.h"

namespace muster::sim {
namespace {

// A DaemonSet's pod or a static one. It is of no use elsewhere, and a drain leaves it.
bool BelongsToNode(const Pod& pod) {
  return pod.meta.controller.kind == "DaemonSet" || pod.meta.controller.kind == "Node";
}

std::string Several(const Selection& selection, std::size_t count) {
  const bool by_label =
      selection.scope == Scope::kSelector || selection.scope == Scope::kNodeSelector;
  if (!by_label) return selection.ToString();
  return Concat(CountOf(static_cast<std::int64_t>(count), selection.IsOfNodes() ? "node" : "pod"),
                " with ", selection.name.name);
}

}  // namespace

Status Simulation::Apply(const step::Delete& deletion) {
  const Selection& selection = deletion.selection;
  ApiServer& server = model_.server;
  const auto pods =
      selection.scope == Scope::kPodGroup ? std::vector<const Pod*>() : selection.Pods(server);
  const std::vector<Symbol> nodes = selection.Nodes(server);
  for (const Symbol& node : nodes) server.DeleteNode(node);
  if (!DeleteObject(selection) && nodes.empty() && pods.empty()) return Missing(selection);
  model_.story.Tell("deleted " +
                    Several(selection, selection.IsOfNodes() ? nodes.size() : pods.size()));
  if (selection.IsOfNodes()) NoteLosses(pods);
  for (const Pod* pod : pods) {
    if (!selection.IsOfNodes()) model_.unseen_owners.Disown(*pod);
    server.DeletePod(pod->meta.name, deletion.grace);
  }
  return {};
}

Status Simulation::Apply(const step::Cordon& cordon) {
  using enum step::Cordon::Verb;
  const std::vector<Symbol> nodes = cordon.selection.Nodes(model_.server);
  if (nodes.empty()) return Missing(cordon.selection);
  model_.story.Tell(Concat(NameOf(cordon.verb), "ed ", Several(cordon.selection, nodes.size())));
  for (const Symbol& name : nodes) {
    Node node = model_.server.nodes().at(name);
    node.cordoned = cordon.verb != kUncordon;
    if (!node.cordoned)
      std::erase_if(node.taints, [](const Taint& taint) { return taint.key == CordonTaint().key; });
    model_.server.Set(std::move(node));
  }
  if (cordon.verb != kDrain) return {};
  std::vector<const Pod*> pods = cordon.selection.Pods(model_.server);
  std::erase_if(pods, [](const Pod* pod) { return BelongsToNode(*pod); });
  NoteLosses(pods);
  for (const Pod* pod : pods) model_.server.DeletePod(pod->meta.name, cordon.grace);
  return {};
}

void Simulation::NoteLosses(const std::vector<const Pod*>& pods) {
  for (const Pod* pod : pods) {
    const bool returns = !pod->origin.workload.empty() || model_.unseen_owners.WouldReplace(*pod);
    if (returns || pod->finished() || pod->terminating() || BelongsToNode(*pod)) continue;
    model_.story.TellOfPod(*pod, "lost, which no known owner makes again");
    if (!pod->group.empty()) ++lost_members_[pod->group];
  }
}

bool Simulation::DeleteObject(const Selection& selection) {
  if (selection.scope == Scope::kWorkload || !selection.WorkloadKind().empty())
    return model_.controllers.Delete(selection.WorkloadKind(), selection.name);
  return selection.scope == Scope::kPodGroup &&
         std::ranges::any_of(sources_, [&](ApiResource resource) {
           return resource != ApiResource::kJobs &&
                  model_.server.DeleteGroup({resource, selection.name});
         });
}

}  // namespace muster::sim
