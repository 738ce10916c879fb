#include "sim/scenario/assertions.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "groups/group.h"
#include "sim/checks/room.h"
#include "sim/report/waiting.h"

namespace muster::sim {
namespace {

using Pods = std::vector<const Pod*>;

struct Measured {
  std::int64_t count = 0;
  std::string details;

  void Add(std::int64_t more, std::string_view what) {
    count += more;
    if (more != 0) details += Concat(details.empty() ? "" : ", ", what);
  }
};

bool Counts(const Pod& pod, Figure figure, const Scheduler& scheduler) {
  const Condition* scheduled = FindCondition(pod.status.conditions, kPodScheduled);
  switch (figure) {
    case Figure::kBound: return pod.takes_room();
    case Figure::kWaiting: return pod.waiting();
    case Figure::kHeld: return scheduler.IsHeld(pod);
    case Figure::kUnschedulable:
      return pod.waiting() && scheduled != nullptr && scheduled->reason == "Unschedulable";
    case Figure::kSucceeded: return pod.phase == Phase::kSucceeded;
    default: return true;
  }
}

Measured Measure(Figure figure, const Pods& pods, Model& model) {
  Measured measured;
  if (figure == Figure::kBindings) {
    measured.count = model.network.sent(Verb::kBinding);
  } else if (figure == Figure::kPatches) {
    measured.count = model.network.sent(Verb::kPatch);
  } else if (figure == Figure::kDeletions) {
    measured.count = model.network.sent(Verb::kDeletion);
  } else if (figure == Figure::kGangsThatFit) {
    const auto waits = [&](const Pod& pod) { return model.scheduler.IsResponsibleFor(pod); };
    for (const std::string& gang : GangsThatFit(model.server, waits, model.host.Queue()))
      measured.Add(1, gang);
  } else if (figure == Figure::kFouls) {
    for (const std::string& foul : model.referee.fouls()) measured.Add(1, foul);
  } else if (figure == Figure::kLeftovers) {
    for (const auto& [what, count] : model.host.Holdings())
      measured.Add(count, Concat(what, ": ", count));
  } else {
    measured.count = std::ranges::count_if(
        pods, [&](const Pod* pod) { return Counts(*pod, figure, model.scheduler); });
  }
  return measured;
}

// A misspelt label must not pass for a single domain.
std::expected<Measured, std::string> MeasureSpan(const Symbol& label, const Pods& pods,
                                                 const Model& model) {
  std::set<Symbol> values;
  for (const Pod* pod : pods) {
    if (!pod->takes_room()) continue;
    const Node* node = Find(model.server.nodes(), pod->node);
    const Symbol* value = node != nullptr ? node->labels.Find(label) : nullptr;
    if (value == nullptr)
      return std::unexpected(Concat("the node ", pod->node, " has no such label"));
    values.insert(*value);
  }
  Measured measured;
  for (const Symbol& value : values) measured.Add(1, value);
  return measured;
}

std::string TextOf(const step::Assert::Range& range) {
  if (range.least == range.most) return Concat(range.least);
  if (range.most == kNever) return Concat("at least ", range.least);
  return range.least == 0 ? Concat("at most ", range.most)
                          : Concat(range.least, " to ", range.most);
}

std::string TraitOf(const Pod& pod, Trait trait, const Reasons& reasons, const ApiServer& server) {
  if (trait == Trait::kEvent) {
    const Symbol& owner = pod.meta.controller.uid;
    std::string all;
    for (const Symbol& reason : server.EventsAbout(owner.empty() ? pod.meta.uid : owner))
      all += Concat(all.empty() ? "" : ", ", reason);
    return all;
  }
  if (trait == Trait::kBoundTo) return Concat(pod.node);
  if (trait == Trait::kWhy) return reasons.Why(pod);
  const Condition* ready = FindCondition(pod.status.conditions, kGroupReady);
  return ready != nullptr ? Concat(ready->reason) : "";
}

// A pod that waits has two explanations: Muster's, and the scheduler's.
bool Matches(const Pod& pod, Trait trait, std::string_view actual, std::string_view wanted) {
  if (wanted.empty() || (trait != Trait::kWhy && trait != Trait::kEvent)) return actual == wanted;
  const Condition* scheduled = FindCondition(pod.status.conditions, kPodScheduled);
  return actual.contains(wanted) ||
         (trait == Trait::kWhy && pod.waiting() && scheduled != nullptr &&
          scheduled->message.view().contains(wanted));
}

// A misspelt name must not satisfy "bound: 0".
bool ExistsOrNeedNot(const step::Assert& assertion, const Pods& pods, const Model& model) {
  const Selection& selection = assertion.selection;
  if (!selection.scope || selection.may_be_missing || !pods.empty()) return true;
  if (!assertion.traits.empty() || !assertion.spans.empty()) return false;
  if (selection.IsOfNodes()) return !selection.Nodes(model.server).empty();
  return std::ranges::count(assertion.figures | std::views::keys, Figure::kPods) != 0;
}

}  // namespace

std::vector<std::string> Verify(const step::Assert& assertion, Model& model) {
  const std::string subject = assertion.selection.ToString();
  const Pods pods = assertion.selection.Pods(model.server);
  if (!ExistsOrNeedNot(assertion, pods, model))
    return {Concat(subject, ": expected pods, actual none")};

  std::vector<std::string> failures;
  const auto compare = [&](std::string_view what, const auto& range, const Measured& measured) {
    const auto& [count, details] = measured;
    if (count >= range.least && count <= range.most) return;
    failures.push_back(Concat(subject, ": ", what, ": expected ", TextOf(range), ", actual ", count,
                              details.empty() ? "" : " (" + details + ")"));
  };
  for (const auto& [figure, range] : assertion.figures)
    compare(NameOf(figure), range, Measure(figure, pods, model));
  for (const auto& [label, range] : assertion.spans) {
    const auto measured = MeasureSpan(label, pods, model);
    if (measured) compare(Concat("spans ", label), range, *measured);
    else failures.push_back(Concat(subject, ": spans ", label, ": ", measured.error()));
  }
  if (assertion.traits.empty()) return failures;

  const Reasons reasons(model);
  for (const auto& [trait, wanted] : assertion.traits) {
    for (const Pod* pod : pods) {
      const std::string actual = TraitOf(*pod, trait, reasons, model.server);
      if (Matches(*pod, trait, actual, wanted)) continue;
      failures.push_back(Concat("pod ", pod->meta.name.ToString(), ": ", NameOf(trait),
                                ": expected \"", wanted, "\", actual \"", actual, "\""));
      break;
    }
  }
  return failures;
}

}  // namespace muster::sim
