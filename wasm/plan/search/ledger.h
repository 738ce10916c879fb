// What is left of a problem's room while members are put on nodes and taken off again.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "plan/search/problem.h"
#include "plan/search/seats.h"

namespace muster::plan {

// Some members of one set on one node.
struct Share {
  std::size_t set = 0;
  std::size_t node = 0;
  std::int32_t members = 0;
};
using Shares = std::vector<Share>;

std::int64_t CountMembers(const Shares& shares);

// How often `request` goes into `free`, up to `limit`.
std::int32_t TimesThatFit(const Amounts& request, std::span<const std::int64_t> free,
                          std::int32_t limit);

class Ledger {
 public:
  explicit Ledger(const Problem& problem);

  const Problem& problem() const { return problem_; }
  const Seats& seats() const { return seats_; }
  Seats& seats() { return seats_; }

  // For how many more members of `set` the node has room, however many the set has.
  std::int32_t RoomOn(std::size_t set, std::size_t node) const;
  // Whether the job has members in the node's domain on that level, old or new.
  bool HasMembers(std::size_t level, std::size_t node) const;
  // For each depth, how many of its domains have members. At depth 0 it is always 0.
  const std::vector<std::int32_t>& spread() const { return spread_; }

  void Add(const Share& share);
  void Remove(const Share& share);

 private:
  void Book(const Share& share, std::int32_t change);
  void CountInDomains(std::size_t node, std::int32_t change);

  const Problem& problem_;
  Amounts free_;  // Of each node in turn.
  Seats seats_;
  std::vector<std::vector<std::int64_t>> members_;  // By level and domain.
  std::vector<std::int32_t> spread_;
};

}  // namespace muster::plan
