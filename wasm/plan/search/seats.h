// The domains of all anti-affinities, as numbered seats that take one member each.
#pragma once

#include <optional>
#include <vector>

#include "plan/search/problem.h"

namespace muster::plan {

class Seats {
 public:
  explicit Seats(const Problem& problem);

  std::size_t size() const { return taken_.size(); }
  std::size_t CountOf(std::size_t anti_affinity) const {
    return first_[anti_affinity + 1] - first_[anti_affinity];
  }
  std::optional<std::size_t> Of(std::size_t anti_affinity, std::size_t node) const;

  // These are about the seats that a member of `set` would take on `node`.
  bool AreNeeded(std::size_t set, std::size_t node) const;
  bool AreFree(std::size_t set, std::size_t node) const;
  void Take(std::size_t set, std::size_t node) { Mark(set, node, true); }
  void Release(std::size_t set, std::size_t node) { Mark(set, node, false); }

 private:
  void Mark(std::size_t set, std::size_t node, bool taken);

  const Problem& problem_;
  std::vector<std::size_t> first_ = {0};  // By anti-affinity, and then the end.
  std::vector<bool> taken_;
};

}  // namespace muster::plan
