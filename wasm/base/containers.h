#pragma once

#include <ankerl/unordered_dense.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <string_view>
#include <vector>

#include "base/symbol.h"

namespace muster {

// Hashes anything with a `hash()` member. A Symbol can also be looked up by its text.
struct Hash {
  using is_avalanching = void;
  using is_transparent = void;
  static constexpr std::uint64_t kSpread = 0x9E3779B97F4A7C15;

  std::uint64_t operator()(const auto& key) const { return key.hash() * kSpread; }
  std::uint64_t operator()(std::string_view text) const { return HashOf(text) * kSpread; }
};

// Inserting or erasing moves elements, and their order depends on history. Sort before output.
template <typename Key, typename Value>
using HashMap = ankerl::unordered_dense::map<Key, Value, Hash, std::equal_to<>>;
template <typename Key>
using HashSet = ankerl::unordered_dense::set<Key, Hash>;

// The value of `key` in any map, or null.
auto* Find(auto& map, const auto& key) {
  const auto found = map.find(key);
  return found == map.end() ? nullptr : &found->second;
}

// The keys of a map whose values pass `keep`, in order.
template <typename Map>
std::vector<typename Map::key_type> SortedKeys(const Map& map, const auto& keep) {
  std::vector<typename Map::key_type> keys;
  for (const auto& [key, value] : map) {
    if (keep(value)) keys.push_back(key);
  }
  std::ranges::sort(keys);
  return keys;
}

auto SortedKeys(const auto& map) {
  return SortedKeys(map, [](const auto&) { return true; });
}

template <typename Key>
std::vector<Key> Sorted(const HashSet<Key>& set) {
  std::vector<Key> keys(set.begin(), set.end());
  std::ranges::sort(keys);
  return keys;
}

// How often each value occurs. Values that no longer occur are absent.
template <typename Value>
using Tally = std::map<Value, std::int32_t>;

template <typename Value>
void AddToTally(Tally<Value>& tally, const Value& value, std::int32_t change) {
  const auto entry = tally.try_emplace(value).first;
  entry->second += change;
  if (entry->second == 0) tally.erase(entry);
}

}  // namespace muster
