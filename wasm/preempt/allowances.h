#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "preempt/candidates.h"

namespace muster {

// How much may be evicted together: what each disruption budget allows, what each queue has
// borrowed, and what each gang can spare. Fewer victims than it has admitted are always allowed.
class Allowances {
 public:
  Allowances(const Symbol& preemptors_queue, const Situation& situation);

  // Returns false, and changes nothing, if the candidate is one too many.
  bool Admit(const Candidate& candidate);

 private:
  struct Budget {
    const DisruptionBudget* object;
    std::int32_t left = 0;

    [[nodiscard]] bool Covers(const Pod& pod) const;
  };

  [[nodiscard]] bool IsBorrowed(const Symbol& queue, const Usage& usage) const;
  [[nodiscard]] bool IsSpare(const Pod& pod) const;
  [[nodiscard]] bool AreWithinBudgets(const std::vector<const Pod*>& pods) const;

  const Symbol& preemptors_queue_;
  const Situation& situation_;
  std::map<Symbol, std::vector<Budget>> budgets_;  // By namespace.
  HashSet<Symbol> admitted_;
  std::map<Symbol, Usage> taken_of_queue_;
};

}  // namespace muster
