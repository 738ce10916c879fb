#pragma once

#include <map>
#include <optional>
#include <set>
#include <utility>

#include "base/time.h"

namespace muster {

// At most one timer for each key. Asking for the next one costs the same however many there are.
template <typename Key>
class Deadlines {
 public:
  Deadlines() = default;
  explicit Deadlines(const std::map<Key, Millis>& all) {
    for (const auto& [key, at] : all) Set(key, at);
  }

  // Replaces the key's timer. kNever removes it.
  void Set(const Key& key, Millis at) {
    if (const auto old = by_key_.find(key); old != by_key_.end()) {
      if (old->second == at) return;
      by_time_.erase({old->second, key});
      by_key_.erase(old);
    }
    if (at == kNever) return;
    by_key_.emplace(key, at);
    by_time_.emplace(at, key);
  }

  // Sets the key's timer, unless it already has an earlier one.
  void SetIfEarlier(const Key& key, Millis at) {
    if (at < At(key)) Set(key, at);
  }

  void Clear(const Key& key) { Set(key, kNever); }

  // Removes and returns the earliest key that is due. Keys that tie come in their own order.
  std::optional<Key> PopDue(Millis now) {
    if (Next() > now) return std::nullopt;
    Key key = by_time_.begin()->second;
    Clear(key);
    return key;
  }

  [[nodiscard]] Millis At(const Key& key) const {
    const auto found = by_key_.find(key);
    return found == by_key_.end() ? kNever : found->second;
  }
  [[nodiscard]] Millis Next() const { return by_time_.empty() ? kNever : by_time_.begin()->first; }
  [[nodiscard]] const std::map<Key, Millis>& all() const { return by_key_; }

 private:
  std::map<Key, Millis> by_key_;
  std::set<std::pair<Millis, Key>> by_time_;
};

}  // namespace muster
