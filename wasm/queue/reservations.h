#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "queue/reservation.h"

namespace muster {

// Who holds a reservation: the first job that must wait for each pool of nodes, and those for which
// room is being made. A node is in one reservation at most, unless they are firm.
class Reservations {
 public:
  using All = std::map<GroupKey, Reservation>;

  // What a job must leave to those that go before it.
  struct Duty {
    std::vector<const Reservation*> owed_to;

    [[nodiscard]] Footprint Kept(const Situation& situation) const;
    // What the queue uses, and what its firm reservations are promised.
    [[nodiscard]] Usage SpokenFor(const Symbol& queue, const Shares& shares) const;
    // The first whose quota the request would take, or null.
    [[nodiscard]] const Reservation* WhoseQuota(const Symbol& queue, const Usage& request,
                                                const Shares& shares) const;
    // The key of the first that has reserved one of the nodes. It has no name if none has.
    [[nodiscard]] GroupKey WhoseRoom(auto&& nodes) const {
      for (const Reservation* reservation : owed_to) {
        const auto is_reserved = [&](const Symbol& node) {
          return reservation->room.contains(node);
        };
        if (std::ranges::any_of(nodes, is_reserved)) return reservation->turn.job;
      }
      return {};
    }
    // The latest end that would free a job of one of them, or 0.
    [[nodiscard]] Millis Deadline() const;
  };

  Reservations() = default;
  explicit Reservations(All all) : all_(std::move(all)) {}

  // The first job of each pool, in order.
  static std::vector<JobQueue::Entry> Heads(const JobQueue& queue, const Shares& shares);
  [[nodiscard]] bool IsSettled(const GroupKey& job, std::uint32_t pool, Millis now) const;
  // Gives the last of `heads` its reservation, around those of the others. The error is as that of
  // SoonestRoom.
  std::expected<void, const Pod*> Settle(std::span<const JobQueue::Entry> heads,
                                         const Verdict& verdict, const Situation& situation,
                                         std::int64_t& steps);
  // Drops those of other jobs, unless they are firm.
  void KeepOnly(std::span<const JobQueue::Entry> heads);
  void MakeFirm(Reservation reservation);
  void ReviewAt(const GroupKey& job, Millis at) { Checked(Find(all_, job)).review_at = at; }
  void Drop(const GroupKey& job);

  // `end` is when the pod will be gone, and `queue` is empty for another scheduler's.
  void OnRoomTaken(const Symbol& node, const Symbol& queue, Millis end);
  // With `keeps_starts`, only those whose start is not known are worked out again.
  void OnRoomFreed(bool keeps_starts);
  // Whether any has come, gone or moved since the last call.
  bool TakeChange() { return std::exchange(has_changed_, false); }
  [[nodiscard]] bool has_changed() const { return has_changed_; }

  // That of a job which holds no reservation counts those that its queue holds before it.
  [[nodiscard]] Precedence PrecedenceOf(const Turn& turn, const Symbol& queue, const Usage& request,
                                        const Shares& shares) const;
  // `end` is kNever to get all that go before it.
  [[nodiscard]] Duty DutyOf(const Precedence& job, Millis end, const Shares& shares) const;
  [[nodiscard]] const Reservation* Of(const GroupKey& job) const { return Find(all_, job); }
  [[nodiscard]] const Reservation* InPool(std::uint32_t pool) const;
  [[nodiscard]] const All& all() const { return all_; }
  [[nodiscard]] Millis NextReview() const;

 private:
  // Those that are not firm, and that `gives_way`.
  void DropIf(const std::function<bool(const Reservation&)>& gives_way);

  All all_;
  bool has_changed_ = false;
};

}  // namespace muster
