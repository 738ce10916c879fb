#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "preempt/orders.h"

namespace muster {

// A copy of a job's room and quota, in which pods are evicted and put back.
class Trial {
 public:
  struct Quota {
    Symbol queue;
    ResourceList cap;
    Usage used;
    Usage request;
  };
  // A whole plan, and who must go for it.
  struct Outcome {
    Order victims;
    Footprint room;
    std::int64_t tier = 0;  // The highest.
    double cost = 0;

    [[nodiscard]] bool IsCheaperThan(const Outcome& other) const {
      return std::tie(tier, cost) < std::tie(other.tier, other.cost);
    }
  };

  Trial(Survey survey, const NodeIndexes& indexes, Quota quota)
      : survey_(std::move(survey)), indexes_(indexes), quota_(std::move(quota)) {}

  // Evicts candidates in that order until the job fits, and then puts back each that the plan can
  // do without. Once the steps are used up it keeps to the placement that it has.
  std::optional<Outcome> Run(const Order& order, std::int64_t& steps) &&;

 private:
  // A negative `times` puts back. A pod may go as a spare member and with its whole gang.
  void Evict(const Candidate& candidate, std::int32_t times);
  [[nodiscard]] bool HasQuota() const;
  // Keeps the placement that it finds.
  bool Fits(std::int64_t& steps);
  [[nodiscard]] bool StillHoldsBeside(const Candidate& candidate) const;

  Survey survey_;
  const NodeIndexes& indexes_;
  Quota quota_;
  HashMap<Symbol, std::int32_t> evicted_;  // How often, by UID.
  Footprint room_;
};

}  // namespace muster
