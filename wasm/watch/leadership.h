#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "base/names.h"
#include "base/time.h"
#include "json/reader.h"

namespace muster {

struct Lease {
  ObjectName name;
  Symbol holder;
  Millis duration = 0;
  Millis renewed = 0;  // By the holder's clock.
  Millis seen = 0;     // When that renewal reached us, by ours.
  std::uint32_t last_listing = 0;
};

Lease ReadLease(json::Reader& in, std::string_view& resource_version);

struct LeaseSettings {
  ObjectName name;  // Empty if there is no election to follow.
  Symbol host;      // The scheduler's identity is this, an underscore and a UUID.

  bool operator==(const LeaseSettings&) const = default;
};

// Follows the election of the scheduler beside us. Its term lasts while the Lease names it. Writes
// pause as soon as it misses the renewal after which it would give up, which is before another may
// take over, so a watch that is down, or is catching up, does not leave two writers.
class Leadership {
 public:
  struct State {
    std::optional<Lease> lease;
    std::optional<Millis> heard;
  };

  explicit Leadership(const LeaseSettings& settings) : settings_(settings) {}

  void Observe(Lease lease, Millis now);
  void OnDeleted(const ObjectName& name);
  // Ends a term whose Lease has been silent for so long that what waits is out of date.
  void RunDue(Millis now);
  [[nodiscard]] Millis NextDue() const;
  // Forgets the Lease.
  void Reset();

  [[nodiscard]] bool InTerm() const { return settings_.name.name.empty() || heard_.has_value(); }
  [[nodiscard]] bool MayWrite(Millis now) const;
  // Whether a term has ended since the last call.
  bool TakeTermEnded() { return std::exchange(term_ended_, false); }
  [[nodiscard]] const std::optional<Lease>& lease() const { return lease_; }

  [[nodiscard]] State Save() const { return {lease_, heard_}; }
  void Restore(const State& state) {
    lease_ = state.lease;
    heard_ = state.heard;
  }

 private:
  void EndTerm();

  const LeaseSettings& settings_;
  std::optional<Lease> lease_;
  std::optional<Millis> heard_;  // The term's latest renewal, by our clock.
  bool term_ended_ = false;
};

}  // namespace muster
