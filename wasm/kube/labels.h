#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/interned.h"
#include "base/symbol.h"
#include "json/reader.h"
#include "json/writer.h"

namespace muster {

// Labels or annotations, in the order of their keys.
class Labels {
 public:
  struct Entry {
    Symbol key;
    Symbol value;

    [[nodiscard]] std::uint32_t hash() const { return HashAll(key, value); }
    bool operator==(const Entry&) const = default;
  };

  Labels() = default;
  // Of two entries with one key, the last counts.
  explicit Labels(std::vector<Entry> entries);

  void Set(const Symbol& key, Symbol value);
  // Null if the key is absent. A Symbol is found faster than text.
  [[nodiscard]] const Symbol* Find(const auto& key) const {
    for (const Entry& entry : entries_) {
      if (entry.key == key) return &entry.value;
    }
    return nullptr;
  }
  [[nodiscard]] Symbol Get(const auto& key) const {
    const Symbol* value = Find(key);
    return value != nullptr ? *value : Symbol();
  }

  [[nodiscard]] auto begin() const { return entries_.begin(); }
  [[nodiscard]] auto end() const { return entries_.end(); }
  [[nodiscard]] bool empty() const { return entries_.empty(); }
  [[nodiscard]] std::uint32_t hash() const { return HashAll(entries_); }
  bool operator==(const Labels&) const = default;

 private:
  std::vector<Entry> entries_;
};

Labels ReadLabels(json::Reader& in);
void WriteLabels(json::Writer& out, const Labels& labels);

}  // namespace muster
