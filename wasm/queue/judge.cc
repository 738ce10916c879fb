#include "queue/judge.h"

#include <algorithm>

namespace muster {
namespace {

using enum Verdict::Kind;

const GroupKey& WhoIsInTheWay(const Reservations::Duty& duty, std::uint32_t pool) {
  const auto rank = [&](const Reservation* each) {
    return std::pair(each->room.empty(), each->pool != pool);
  };
  return std::ranges::min(duty.owed_to, {}, rank)->turn.job;
}

}  // namespace

std::expected<Plan, Judge::Rejection> Judge::Decide(const Ask& ask,
                                                    const Reservations::Duty& duty) {
  const auto reject = [](Verdict verdict, GroupKey behind = {}) {
    return std::unexpected(Rejection{std::move(verdict), std::move(behind)});
  };
  if (!ask.problem.empty() && situation_.has_queues)
    return reject({kUnknownQueue, std::string(ask.problem.view())});
  const auto lack = WhyNoQuota(ask, ask.least.request, duty);
  if (lack && lack->verdict.kind == kAboveLimit) return std::unexpected(*lack);

  const Job& job = *(WhyNoQuota(ask, ask.whole.request, duty) ? ask.least : ask.whole).job;
  auto plan = situation_.planner.PlanFor(job, situation_.room, duty.Kept(situation_),
                                         situation_.now, steps_);
  // One that never fits must keep no quota from others.
  if (lack && (plan || plan.error().kind != kNeverFits)) return std::unexpected(*lack);
  if (plan) return std::move(*plan);
  const Verdict& verdict = plan.error();
  return reject(verdict,
                verdict.kind == kReserved ? WhoIsInTheWay(duty, verdict.pool) : GroupKey());
}

std::optional<Judge::Rejection> Judge::WhyNoQuota(const Ask& ask, const Usage& request,
                                                  const Reservations::Duty& duty) const {
  if (!situation_.has_queues) return std::nullopt;
  const Shares& shares = situation_.shares;
  const std::uint32_t pool = HashAll(ask.queue, ask.is_protected);
  if (auto why = shares.WhyAboveCap(ask.queue, ask.is_protected, {}, request))
    return Rejection{{kAboveLimit, std::move(*why)}};
  if (auto why =
          shares.WhyAboveCap(ask.queue, ask.is_protected, shares.Of(ask.queue).used, request))
    return Rejection{{kQueueFull, std::move(*why), pool}};
  if (!ask.only_for.name.empty()) return std::nullopt;
  const Reservation* holder = duty.WhoseQuota(ask.queue, request, shares);
  if (holder == nullptr) return std::nullopt;
  return Rejection{{kQueueFull, "the rest of its queue's quota is reserved", pool},
                   holder->turn.job};
}

bool Judge::Confirms(const Ask& ask, const JobQueue::Line& line, const Reservations::Duty& duty) {
  const Verdict::Kind kind = Checked(line.verdict).kind;
  // Of members that differ, another choice than the least might fit.
  const bool is_bound = ask.whole.job == ask.least.job || ask.whole.job->pod_sets.size() == 1;
  if (!is_bound || (kind != kDoesNotFit && kind != kReserved)) return false;
  if (WhyNoQuota(ask, ask.least.request, duty)) return false;

  const Footprint kept = kind == kReserved ? duty.Kept(situation_) : Footprint();
  steps_ -= std::ssize(kept);
  bool lacks_room = false;
  bool lacks_unreserved_room = false;
  ask.least.request.Each([&](std::string_view resource, Amount wanted) {
    Amount free = FreeInAll(resource);
    lacks_room = lacks_room || free < wanted;
    if (free == kLargestAmount) return;
    for (const auto& [node, usage] : kept)
      free -= std::min(FreeOn(node, resource), usage.Of(resource));
    lacks_unreserved_room = lacks_unreserved_room || free < wanted;
  });
  return kind == kDoesNotFit ? lacks_room : lacks_unreserved_room && !lacks_room;
}

Amount Judge::FreeOn(const Symbol& node, std::string_view resource) const {
  const Room& room = situation_.room;
  return std::max<Amount>(room.InfoOf(node).Left(resource) - room.ClaimedOn(node).Of(resource), 0);
}

Amount Judge::FreeInAll(std::string_view resource) {
  const auto [entry, is_new] = free_.try_emplace(Symbol(resource));
  if (!is_new) return entry->second;
  for (const auto& [node, info] : situation_.cache.nodes())
    entry->second = AddAmounts(entry->second, FreeOn(node, resource));
  return entry->second;
}

}  // namespace muster
