#include "queue/reservations.h"

#include <algorithm>
#include <ranges>

namespace muster {
namespace {

// Each costs a search after a change, and each job that is planned must look at it.
constexpr std::size_t kMostPools = 16;

bool Overlap(const Footprint& one, const Footprint& other) {
  return std::ranges::any_of(one, [&](const auto& part) { return other.contains(part.first); });
}

void ReviewSoon(Reservation& reservation) {
  if (!reservation.is_firm)
    reservation.review_at = std::min(reservation.review_at, reservation.rests_until);
}

}  // namespace

Footprint Reservations::Duty::Kept(const Situation& situation) const {
  Footprint kept;
  for (const Reservation* reservation : owed_to) reservation->AddKept(situation, kept);
  return kept;
}

Usage Reservations::Duty::SpokenFor(const Symbol& queue, const Shares& shares) const {
  Usage usage = shares.Of(queue).used;
  for (const Reservation* reservation : owed_to) {
    if (reservation->queue == queue && reservation->is_firm) usage.Add(reservation->request);
  }
  return usage;
}

const Reservation* Reservations::Duty::WhoseQuota(const Symbol& queue, const Usage& request,
                                                  const Shares& shares) const {
  if (owed_to.empty()) return nullptr;
  const Usage spoken_for = SpokenFor(queue, shares);
  for (const Reservation* reservation : owed_to) {
    if (reservation->queue == queue && (FirstAbove(reservation->headroom, {}, request) ||
                                        FirstAbove(reservation->cap, spoken_for, request)))
      return reservation;
  }
  return nullptr;
}

Millis Reservations::Duty::Deadline() const {
  Millis latest = 0;
  for (const Reservation* reservation : owed_to) {
    if (!reservation->is_firm && reservation->start != kNever)
      latest = std::max(latest, reservation->start);
  }
  return latest;
}

std::vector<JobQueue::Entry> Reservations::Heads(const JobQueue& queue, const Shares& shares) {
  std::vector<std::ranges::subrange<std::set<Turn>::const_iterator>> rests;
  for (const auto& [name, turns] : queue.fronts()) rests.emplace_back(turns.begin(), turns.end());
  const auto precedence = [&](const auto& rest) {
    const Ask& ask = *Checked(queue.EntryOf(rest.front().job)).ask;
    return shares.PrecedenceOf(rest.front(), ask.queue, ask.least.request);
  };
  std::vector<JobQueue::Entry> heads;
  std::vector<std::uint32_t> pools;
  while (!rests.empty() && heads.size() < kMostPools) {
    const auto first = std::ranges::min_element(rests, &Precedence::GoesBefore, precedence);
    const GroupKey& job = first->front().job;
    const std::uint32_t pool = Checked(Checked(queue.LineOf(job)).verdict).pool;
    if (std::ranges::count(pools, pool) == 0) {
      pools.push_back(pool);
      heads.push_back(Checked(queue.EntryOf(job)));
    }
    if (first->advance(1).empty()) rests.erase(first);
  }
  return heads;
}

bool Reservations::IsSettled(const GroupKey& job, std::uint32_t pool, Millis now) const {
  const Reservation* own = Of(job);
  return own != nullptr && own->pool == pool && own->review_at > now;
}

std::expected<void, const Pod*> Reservations::Settle(std::span<const JobQueue::Entry> heads,
                                                     const Verdict& verdict,
                                                     const Situation& situation,
                                                     std::int64_t& steps) {
  const JobQueue::Entry& head = heads.back();
  const GroupKey& job = head.turn.job;
  HashSet<Symbol> barred;
  for (const auto& [holder, other] : all_) {
    const auto is_holder = [&](const JobQueue::Entry& each) { return each.turn.job == holder; };
    if (holder == job || (!other.is_firm && std::ranges::none_of(heads, is_holder))) continue;
    for (const auto& [node, usage] : other.room) barred.insert(node);
  }
  const Reservation* own = Of(job);
  const Reservation* earlier =
      own != nullptr && own->pool == verdict.pool ? own : InPool(verdict.pool);
  auto made = Reserve(head, verdict, earlier, barred, situation, steps);
  if (!made) {
    Drop(job);
    return std::unexpected(made.error());
  }
  const auto effect = [](const Reservation& each) {
    return std::tie(each.room, each.start, each.headroom, each.patience.is_lapsed);
  };
  has_changed_ = has_changed_ || own == nullptr || effect(*own) != effect(*made);
  DropIf([&](const Reservation& other) {
    return other.turn.job != job && (other.pool == made->pool || Overlap(other.room, made->room));
  });
  all_[job] = std::move(*made);
  return {};
}

void Reservations::KeepOnly(std::span<const JobQueue::Entry> heads) {
  DropIf([&](const Reservation& reservation) {
    return std::ranges::count(heads, reservation.turn, &JobQueue::Entry::turn) == 0;
  });
}

void Reservations::MakeFirm(Reservation reservation) {
  DropIf([&](const Reservation& other) { return Overlap(other.room, reservation.room); });
  reservation.is_firm = has_changed_ = true;
  const GroupKey job = reservation.turn.job;
  all_[job] = std::move(reservation);
}

void Reservations::Drop(const GroupKey& job) {
  if (all_.erase(job) == 0) return;
  has_changed_ = true;
  OnRoomFreed(/*keeps_starts=*/false);
}

void Reservations::DropIf(const std::function<bool(const Reservation&)>& gives_way) {
  const auto goes = [&](const auto& entry) {
    return !entry.second.is_firm && gives_way(entry.second);
  };
  has_changed_ = std::erase_if(all_, goes) > 0 || has_changed_;
}

void Reservations::OnRoomTaken(const Symbol& node, const Symbol& queue, Millis end) {
  for (auto& [job, reservation] : all_) {
    if (!reservation.IsOutlastedBy(end)) continue;
    // Only a review takes the pod off the headroom.
    const bool takes_quota = reservation.queue == queue && !reservation.headroom.empty();
    if (takes_quota) reservation.rests_until = 0;
    if (takes_quota || reservation.room.contains(node)) ReviewSoon(reservation);
  }
}

void Reservations::OnRoomFreed(bool keeps_starts) {
  for (auto& [job, reservation] : all_) {
    if (!keeps_starts || reservation.start == kNever) ReviewSoon(reservation);
  }
}

// So a queue's small jobs cannot keep its share up, and its large one off the front.
Precedence Reservations::PrecedenceOf(const Turn& turn, const Symbol& queue, const Usage& request,
                                      const Shares& shares) const {
  Usage reserved;
  for (const auto& [job, other] : all_) {
    const bool counts = other.queue == queue && other.turn < turn && !other.room.empty() &&
                        !other.patience.is_lapsed;
    if (counts && !all_.contains(turn.job)) reserved.Add(other.request);
  }
  return shares.PrecedenceOf(turn, queue, request, reserved);
}

Reservations::Duty Reservations::DutyOf(const Precedence& job, Millis end,
                                        const Shares& shares) const {
  Duty duty;
  for (const auto& [holder, other] : all_) {
    if (holder == job.turn.job || !other.IsOutlastedBy(end)) continue;
    if (other.is_firm ||
        shares.PrecedenceOf(other.turn, other.queue, other.request).GoesBefore(job))
      duty.owed_to.push_back(&other);
  }
  return duty;
}

const Reservation* Reservations::InPool(std::uint32_t pool) const {
  for (const auto& [job, reservation] : all_) {
    if (!reservation.is_firm && reservation.pool == pool) return &reservation;
  }
  return nullptr;
}

Millis Reservations::NextReview() const {
  Millis next = kNever;
  for (const auto& [job, reservation] : all_) next = std::min(next, reservation.review_at);
  return next;
}

}  // namespace muster
