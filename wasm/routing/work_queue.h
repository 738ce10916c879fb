#pragma once

#include <compare>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>

#include "base/containers.h"
#include "base/deadlines.h"
#include "base/names.h"
#include "base/token_bucket.h"

namespace muster {

// A pod, or a Kueue pod group.
struct ReconcileKey {
  ObjectName name;
  bool group = false;

  bool operator==(const ReconcileKey&) const = default;
  std::strong_ordering operator<=>(const ReconcileKey&) const = default;
  [[nodiscard]] std::uint32_t hash() const { return name.hash() + (group ? 1 : 0); }
};

// A de-duplicating queue. One key never runs twice at once, and any number of additions during a
// run cause exactly one more.
class WorkQueue {
 public:
  struct KeyState {
    bool dirty = false;
    bool running = false;
    std::int32_t failures = 0;
  };
  struct State {
    std::deque<ReconcileKey> order;
    std::map<ReconcileKey, KeyState> keys;
    std::map<ReconcileKey, Millis> retries;
    TokenBucket retry_budget;
  };

  void Add(const ReconcileKey& key);
  // Hands out the next key, which runs until Done.
  std::optional<ReconcileKey> Get(Millis now);
  // Returns false if the key is not running. One that failed returns after a back-off.
  bool Done(const ReconcileKey& key, bool ok, Millis now);

  [[nodiscard]] Millis NextDue() const { return order_.empty() ? retries_.Next() : 0; }
  [[nodiscard]] bool Knows(const ReconcileKey& key) const { return states_.contains(key); }
  [[nodiscard]] std::int64_t size() const { return std::ssize(states_); }

  [[nodiscard]] State Save() const;
  void Restore(const State& state);

 private:
  std::deque<ReconcileKey> order_;
  HashMap<ReconcileKey, KeyState> states_;
  Deadlines<ReconcileKey> retries_;
  TokenBucket retry_budget_;
};

}  // namespace muster
