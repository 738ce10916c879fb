#pragma once

#include <map>
#include <utility>

#include "base/containers.h"

namespace muster {

// An ordered map whose lookups go by a hash, for keys that are dear to compare. As in std::map, its
// elements stay where they are.
template <typename Key, typename Value>
class IndexedMap {
 public:
  using Ordered = std::map<Key, Value>;
  using Iterator = Ordered::iterator;

  IndexedMap() = default;
  IndexedMap(const IndexedMap&) = delete;
  IndexedMap& operator=(const IndexedMap&) = delete;

  std::pair<Iterator, bool> try_emplace(const Key& key) {
    if (const Iterator found = find(key); found != end()) return {found, false};
    return {*index_.insert(ordered_.try_emplace(key).first).first, true};
  }
  Value& operator[](const Key& key) { return try_emplace(key).first->second; }
  void erase(Iterator element) {
    index_.erase(element);
    ordered_.erase(element);
  }
  void clear() {
    index_.clear();
    ordered_.clear();
  }

  [[nodiscard]] auto find(this auto& self, const Key& key) -> decltype(self.ordered_.end()) {
    const auto found = self.index_.find(key);
    return found != self.index_.end() ? *found : self.ordered_.end();
  }
  [[nodiscard]] auto begin(this auto& self) { return self.ordered_.begin(); }
  [[nodiscard]] auto end(this auto& self) { return self.ordered_.end(); }
  [[nodiscard]] const Ordered& ordered() const { return ordered_; }

 private:
  struct ByKey {
    using is_avalanching = void;
    using is_transparent = void;
    // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): used within the expression.
    static const Key& KeyOf(const Key& key) { return key; }
    static const Key& KeyOf(const Iterator& element) { return element->first; }
    std::uint64_t operator()(const auto& one) const { return Hash()(KeyOf(one)); }
    bool operator()(const auto& one, const auto& other) const { return KeyOf(one) == KeyOf(other); }
  };

  Ordered ordered_;
  ankerl::unordered_dense::set<Iterator, ByKey, ByKey> index_;
};

}  // namespace muster
