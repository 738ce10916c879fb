#pragma once

#include <ankerl/unordered_dense.h>

#include <cstdint>
#include <optional>
#include <ranges>
#include <utility>

namespace muster {

// A hash of numbers, enums, anything with a `hash()` member, and ranges and optionals of those.
std::uint32_t HashAll(const auto&... values) {
  std::uint32_t hash = 0;
  const auto mix = [&hash]<typename T>(this const auto& self, const T& value) -> void {
    if constexpr (requires { value.hash(); }) {
      self(value.hash());
    } else if constexpr (std::ranges::range<T>) {
      for (const auto& element : value) self(element);
    } else if constexpr (requires { value.has_value(); }) {
      if (value) self(*value);
    } else {
      hash = static_cast<std::uint32_t>(
          (static_cast<std::uint64_t>(value) + hash + 1) * 0x9E3779B97F4A7C15 >> 32);
    }
  };
  (mix(values), ...);
  return hash;
}

// An immutable `T` that all who hold an equal one share: one pointer to copy and compare. It is
// freed with its last holder. Like a Symbol, it must stay on one thread.
template <typename T>
class Interned {
 public:
  Interned() = default;
  explicit Interned(T value) {
    if (value == Default()) return;
    const std::uint32_t hash = value.hash();
    Entry wanted{std::move(value), hash};
    const auto known = Entries().find(&wanted);
    entry_ =
        known != Entries().end() ? *known : *Entries().insert(new Entry(std::move(wanted))).first;
    ++entry_->references;
  }
  Interned(const Interned& other) noexcept : entry_(other.entry_) {
    if (entry_ != nullptr) ++entry_->references;
  }
  Interned(Interned&& other) noexcept : entry_(std::exchange(other.entry_, nullptr)) {}
  Interned& operator=(Interned other) noexcept {
    std::swap(entry_, other.entry_);
    return *this;
  }
  ~Interned() {
    if (entry_ != nullptr && --entry_->references == 0) Free(entry_);
  }

  const T& operator*() const { return entry_ != nullptr ? entry_->value : Default(); }
  const T* operator->() const { return &**this; }
  bool operator==(const Interned&) const = default;
  [[nodiscard]] std::uint32_t hash() const { return entry_ != nullptr ? entry_->hash : 0; }

 private:
  struct Entry {
    T value;
    std::uint32_t hash = 0;
    std::uint32_t references = 0;
  };
  struct ByValue {
    std::uint64_t operator()(const Entry* entry) const { return entry->hash; }
    bool operator()(const Entry* one, const Entry* other) const {
      return one == other || one->value == other->value;
    }
  };

  // Neither is ever destroyed, because a holder with static storage may outlive any other object.
  static auto& Entries() {
    static auto* const entries = new ankerl::unordered_dense::set<Entry*, ByValue, ByValue>;
    return *entries;
  }
  static const T& Default() {
    static const T* const value = new T;
    return *value;
  }

  [[gnu::noinline]] static void Free(Entry* entry) {
    Entries().erase(entry);
    delete entry;
  }

  Entry* entry_ = nullptr;
};

}  // namespace muster
