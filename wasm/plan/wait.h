#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "plan/room.h"

namespace muster {

// The pods that must end before a job can start.
class Wait {
 public:
  using Capacity = std::function<Amount(std::string_view resource)>;

  // Adds those of `stays`, the soonest first, that must end until `wanted` fits beside `taken`.
  void Add(std::vector<Stay> stays, Usage taken, const Usage& wanted, const Capacity& capacity);
  // The same on each node.
  void Add(const Footprint& wanted, const Room& room, Millis now);

  // kNever if that depends on an end which is not known.
  [[nodiscard]] Millis End(Millis now) const;
  // Their UIDs. The last to end comes first.
  [[nodiscard]] std::vector<Symbol> Pods() const;

 private:
  std::vector<Stay> stays_;
};

}  // namespace muster
