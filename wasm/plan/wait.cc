#include "plan/wait.h"

#include <algorithm>
#include <ranges>

namespace muster {

void Wait::Add(std::vector<Stay> stays, Usage taken, const Usage& wanted,
               const Capacity& capacity) {
  std::ranges::sort(stays, EndsSooner);
  for (const Stay& stay : stays) {
    bool is_in_the_way = std::ranges::any_of(
        stay.demand->host_ports, [&](const HostPort& port) { return wanted.Occupies(port); });
    wanted.Each([&](std::string_view resource, Amount amount) {
      is_in_the_way = is_in_the_way || (stay.demand->Of(resource) > 0 &&
                                        capacity(resource) - taken.Of(resource) < amount);
    });
    if (!is_in_the_way) continue;
    taken.Count(*stay.demand, -1);
    stays_.push_back(stay);
  }
}

void Wait::Add(const Footprint& wanted, const Room& room, Millis now) {
  for (const auto& [name, usage] : wanted) {
    const Node& node = Checked(room.InfoOf(name).node);
    Add(room.StaysOn(name, now), room.TakenOf(name), usage,
        [&](std::string_view resource) { return node.Allocatable(resource); });
  }
}

Millis Wait::End(Millis now) const {
  Millis end = now;
  for (const Stay& stay : stays_) end = std::max(end, stay.end);
  return end;
}

std::vector<Symbol> Wait::Pods() const {
  std::vector<Stay> stays = stays_;
  std::ranges::sort(stays, EndsSooner);
  std::vector<Symbol> uids;
  for (const Stay& stay : std::views::reverse(stays)) uids.push_back(stay.pod->ref.uid);
  return uids;
}

}  // namespace muster
