#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/interned.h"
#include "base/symbol.h"
#include "json/reader.h"
#include "json/writer.h"
#include "kube/quantity.h"

namespace muster {

// Millicores of CPU, and whole units of every other resource.
using Amount = std::int64_t;

// Far above any real machine, and low enough for every amount to be exact as a double.
inline constexpr Amount kLargestAmount = Amount{1} << 52;

constexpr Amount AddAmounts(Amount a, Amount b) {
  return std::min(std::min(a, kLargestAmount) + std::min(b, kLargestAmount), kLargestAmount);
}

inline constexpr std::string_view kCpu = "cpu";
inline constexpr std::string_view kMemory = "memory";
inline constexpr std::string_view kPods = "pods";

constexpr Scale ScaleOf(std::string_view resource) {
  return resource == kCpu ? Scale::kMilli : Scale::kWhole;
}

// A GPU or another resource that is not Kubernetes' own.
constexpr bool IsExtendedResource(std::string_view name) {
  return name.contains('/') && !name.contains("kubernetes.io/");
}

// Amounts by resource name. One of CPU and memory alone needs no allocation.
class ResourceList {
 public:
  static constexpr std::size_t kMostNames = 256;

  void Set(std::string_view name, Amount amount) {
    amount = std::min(amount, kLargestAmount);
    if (name == kCpu) cpu_ = amount;
    else if (name == kMemory) memory_ = amount;
    else SetOther(name, amount);
  }
  [[nodiscard]] std::optional<Amount> Find(std::string_view name) const {
    constexpr std::size_t kFew = 16;
    if (name == kCpu) return cpu_;
    if (name == kMemory) return memory_;
    if (others_.size() > kFew) return FindAmongMany(name);
    for (const Entry& entry : others_) {
      if (entry.name == name) return entry.amount;
    }
    return std::nullopt;
  }
  [[nodiscard]] Amount Get(std::string_view name) const { return Find(name).value_or(0); }

  [[nodiscard]] Amount cpu() const { return cpu_.value_or(0); }
  [[nodiscard]] Amount memory() const { return memory_.value_or(0); }
  // All its extended resources together.
  [[nodiscard]] Amount Extended() const;

  // Calls `visit(name, amount)` for CPU, for memory, and then for the others by name.
  void Each(auto&& visit) const {
    if (cpu_) visit(kCpu, *cpu_);
    if (memory_) visit(kMemory, *memory_);
    for (const Entry& entry : others_) visit(entry.name.view(), entry.amount);
  }

  // A sum stops at kLargestAmount.
  void Add(const ResourceList& more);
  void RaiseTo(const ResourceList& other);
  // Takes the amounts of the resources that it does not name itself.
  void FillFrom(const ResourceList& defaults);
  // For a running total: adds `list` `times` times, which a negative `times` undoes exactly. So the
  // total does not stop at kLargestAmount, and can even wrap around.
  void Count(const ResourceList& list, std::int64_t times);

  [[nodiscard]] std::size_t size() const {
    return others_.size() + (cpu_ ? 1 : 0) + (memory_ ? 1 : 0);
  }
  [[nodiscard]] bool has_others() const { return !others_.empty(); }
  [[nodiscard]] bool empty() const { return size() == 0; }
  [[nodiscard]] std::uint32_t hash() const { return HashAll(cpu_, memory_, others_); }
  bool operator==(const ResourceList&) const = default;

 private:
  struct Entry {
    Symbol name;
    bool is_extended = false;  // By its name.
    Amount amount = 0;

    [[nodiscard]] std::uint32_t hash() const { return HashAll(name, amount); }
    bool operator==(const Entry&) const = default;
  };

  [[nodiscard]] std::optional<Amount> FindAmongMany(std::string_view name) const;
  void SetOther(std::string_view name, Amount amount);
  // Gives each resource of `other` the amount `combine(mine, theirs)`. Mine may be nothing.
  void Merge(const ResourceList& other, auto&& combine);

  std::optional<Amount> cpu_;
  std::optional<Amount> memory_;
  std::vector<Entry> others_;  // By name.
};

// For people: "500m" or "62" of CPU, "16Gi" of memory.
std::string FormatAmount(std::string_view resource, Amount amount);

// An object of quantities, such as a container's `requests`.
ResourceList ReadResourceList(json::Reader& in);
void WriteResourceList(json::Writer& out, const ResourceList& list);

// Refuses a list of more than kMostNames.
void RequireFewResources(json::Reader& in, const ResourceList& list);

}  // namespace muster
