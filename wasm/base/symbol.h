#pragma once

#include <compare>
#include <cstdint>
#include <string_view>
#include <utility>

#include "base/text_hash.h"

namespace muster {

// An interned, immutable string: one pointer to copy, compare and hash. Namespaces, node names and
// condition texts repeat across thousands of pods and are stored once. The text is freed with its
// last Symbol. All Symbols of a process share one table, and must stay on one thread.
class Symbol {
 public:
  constexpr Symbol() = default;
  explicit Symbol(std::string_view text);
  Symbol(const Symbol& other) noexcept : entry_(other.entry_) {
    if (entry_ != nullptr) ++entry_->references;
  }
  Symbol(Symbol&& other) noexcept : entry_(std::exchange(other.entry_, nullptr)) {}
  Symbol& operator=(Symbol other) noexcept {
    std::swap(entry_, other.entry_);
    return *this;
  }
  constexpr ~Symbol() {
    if (entry_ != nullptr && --entry_->references == 0) Free(entry_);
  }

  [[nodiscard]] bool empty() const { return entry_ == nullptr; }
  [[nodiscard]] std::string_view view() const { return empty() ? "" : entry_->text(); }
  [[nodiscard]] std::uint32_t hash() const { return empty() ? HashOf({}) : entry_->hash; }
  operator std::string_view() const { return view(); }  // NOLINT(google-explicit-constructor)

  bool operator==(const Symbol& other) const { return entry_ == other.entry_; }
  bool operator==(std::string_view text) const { return SameText(view(), text); }
  // By text, so that sorted output never depends on addresses.
  std::strong_ordering operator<=>(const Symbol& other) const {
    return entry_ == other.entry_ ? std::strong_ordering::equal : view() <=> other.view();
  }

  // How many distinct strings are alive.
  static std::int64_t Count();

 private:
  // The characters follow the entry in the same allocation.
  struct Entry {
    Entry* next_in_bucket;
    std::uint32_t references;
    std::uint32_t hash;
    std::uint32_t size;

    [[nodiscard]] std::string_view text() const {
      return {reinterpret_cast<const char*>(this + 1), size};
    }
  };
  class Table;

  static void Free(Entry* entry);

  Entry* entry_ = nullptr;
};

inline constinit const Symbol kNoSymbol;

}  // namespace muster
