#pragma once

#include <cstdint>
#include <expected>
#include <map>

#include "queue/reservations.h"

namespace muster {

// Decides on quota and placement together, for one job after another while the room stays the same.
class Judge {
 public:
  struct Rejection {
    Verdict verdict;
    GroupKey behind;  // The job whose reservation is in the way, if that is all.
  };

  Judge(const Situation& situation, std::int64_t& steps) : situation_(situation), steps_(steps) {}

  // A job for which room is being made has had its quota set aside.
  std::expected<Plan, Rejection> Decide(const Ask& ask, const Reservations::Duty& duty);
  // Whether totals alone show that a line's verdict still stands. That costs far less, but leaves
  // the figures in it as they were.
  bool Confirms(const Ask& ask, const JobQueue::Line& line, const Reservations::Duty& duty);

 private:
  [[nodiscard]] std::optional<Rejection> WhyNoQuota(const Ask& ask, const Usage& request,
                                                    const Reservations::Duty& duty) const;
  [[nodiscard]] Amount FreeOn(const Symbol& node, std::string_view resource) const;
  Amount FreeInAll(std::string_view resource);

  const Situation& situation_;
  std::int64_t& steps_;
  HashMap<Symbol, Amount> free_;  // By resource, once it has been asked for.
};

}  // namespace muster
