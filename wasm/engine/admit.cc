// The operation `admit`, which answers the scheduler's filter call.
#include <algorithm>
#include <utility>

#include "base/text.h"
#include "engine/choice.h"
#include "engine/engine.h"
#include "engine/turnstile.h"

namespace muster {
namespace {

// The scheduler writes each new message to the pod, on its own rate limit and while all other pods
// wait. On a full cluster it says "Insufficient nvidia.com/gpu" of every node without asking us. So
// where it has said that, so do we, and room that comes and goes for other jobs costs no writes.
std::string WordsFor(Refusal refusal, const Pod* pod) {
  std::string words(TextOf(refusal));
  const Symbol* shown = pod != nullptr ? UnschedulableMessage(*pod) : nullptr;
  if (refusal != Refusal::kDoesNotFit || shown == nullptr || shown->view().contains(kRefusalMark))
    return words;
  pod->demand().requests.Each([&](std::string_view resource, Amount /*amount*/) {
    if (std::string cause = Concat("Insufficient ", resource); shown->view().contains(cause))
      words = std::move(cause);
  });
  return words;
}

// The scheduler has yet to hear that the pod has a node. It would write a refusal to the pod, so it
// gets any node, and its bind call ends with the binding that is under way.
Gangs::Admission AdmitPlaced(const Symbol& node, Offer offer) {
  if (offer.empty()) return {};
  return {.nodes = std::vector{std::ranges::count(offer, node) != 0 ? node : offer.front()}};
}

// A refusal costs the pod three writes and up to two seconds of back-off. So the scheduler is kept
// waiting for a gang that is being created, or for our watch. Returns 0 if the refusal stands.
Millis PauseBefore(Refusal refusal, const op::Admit& op, const Pod* stored,
                   const Components& parts) {
  using turnstile::kLongestPutOff;
  if (!op.waited || *op.waited >= kLongestPutOff || !parts.config.gangs.planning) return 0;
  if (!parts.InCharge() || !parts.Ready()) return 0;
  const bool is_incomplete =
      refusal == Refusal::kTooFewMembers || refusal == Refusal::kUnknownMinimum;
  const bool is_early =
      stored == nullptr
          ? refusal == Refusal::kNotPlanned
          : is_incomplete &&
                parts.now < parts.gangs.StateOf(stored->membership.key).first_seen + kLongestPutOff;
  return is_early ? 1 + *op.waited / 4 : 0;
}

}  // namespace

Status Engine::Handle(const op::Admit& op, const Pod* stored) {
  if (op.nodes) parts_.gangs.NoteOffer(parts_.now);
  // What the next tick would plan comes first, so that no pod takes room out of turn.
  if (op.nodes || config().gangs.planning) {
    Settle();
    PlanDue();
  }
  auto [refusal, nodes] = Decide(op, stored);
  Millis pause = refusal ? PauseBefore(*refusal, op, stored, parts_) : 0;
  if (op.waited && config().gangs.BindsDirectly())
    pause = turnstile::PauseFor(op.pod.ref.uid, *op.waited, pause, parts_.calls, parts_.now);
  const Pod* pod = op.pod.BestKnown(stored);
  if (op.chooses && op.nodes && pod != nullptr && !refusal) {
    if (const auto best = ChooseNode(*pod, nodes ? *nodes : *op.nodes, parts_)) nodes = {{*best}};
  }
  output_.Reply(op.id, protocol::Admission{.ok = !refusal,
                                           .message = refusal ? WordsFor(*refusal, pod) : "",
                                           .code = refusal,
                                           .nodes = std::move(nodes),
                                           .ask_again_after = pause});
  if (pause > 0) return {};

  // A lone pod that is admitted stays as it was, in the queue or not, until it has its node.
  const bool is_noted = stored != nullptr &&
                        (!stored->membership.key.empty() || (refusal && config().gangs.planning));
  if (is_noted)
    parts_.cache.NoteAnswer(op.pod.ref.uid, refusal ? Answer::kRefused : Answer::kAdmitted);
  return {};
}

Gangs::Admission Engine::Decide(const op::Admit& op, const Pod* stored) {
  const Pod* pod = op.pod.BestKnown(stored);
  if (pod == nullptr) return {};
  if (config().gangs.BindsDirectly() && op.nodes && !pod->OccupiedNode().empty())
    return AdmitPlaced(pod->OccupiedNode(), *op.nodes);
  const bool in_group = !pod->membership.key.empty();
  const bool lags = stored == nullptr || !parts_.Synced();
  // Its plan will requeue it.
  if (config().gangs.planning && parts_.groups.WaitsForUs(*pod) &&
      (!parts_.InCharge() || (lags && in_group))) {
    return {Refusal::kNotPlanned};
  }
  const auto offer = op.nodes ? std::optional<Offer>(*op.nodes) : std::nullopt;
  Gangs::Admission admission = parts_.gangs.Admit(*pod, offer, parts_.now);
  // If our watch lags, it is we who are short of members. The bind call will wait for it.
  const bool is_about_members = admission.refusal == Refusal::kTooFewMembers ||
                                admission.refusal == Refusal::kUnknownMinimum ||
                                admission.refusal == Refusal::kInvalidGroup;
  if (lags && is_about_members) admission.refusal.reset();
  return admission;
}

}  // namespace muster
