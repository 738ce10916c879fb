#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>

#include "base/containers.h"
#include "base/time.h"
#include "objects/membership.h"

namespace muster {

// Which incarnation of each of a group's workloads is the current one: that of its newest live
// pod. This follows from the pods alone, and so is the same after a restart.
class Lineages {
 public:
  struct Pod {
    std::uint32_t lineage = 0;
    Millis created = 0;
    bool is_unbound = false;  // Creation times are whole seconds, so this breaks a tie.
    Incarnation incarnation;
    // The others are created after it and deleted with it, so any that is older is outdated.
    bool is_founder = false;

    bool operator==(const Pod&) const = default;
    std::strong_ordering operator<=>(const Pod&) const = default;
  };

  // Returns whether one incarnation has taken the place of another.
  bool Replace(const std::optional<Pod>& before, const std::optional<Pod>& after);
  [[nodiscard]] bool IsOutdated(const Membership& membership, Millis created) const;

 private:
  bool ReplaceFounder(const std::optional<Pod>& before, const std::optional<Pod>& after);
  // When its newest founder was created, or 0.
  [[nodiscard]] Millis FoundingOf(std::uint32_t lineage) const;
  [[nodiscard]] const Incarnation* CurrentOf(std::uint32_t lineage) const;

  std::map<Pod, std::int32_t, std::greater<>> pods_;
  Tally<std::pair<std::uint32_t, Millis>> foundings_;
};

}  // namespace muster
