#pragma once

#include <cstdint>
#include <span>

#include "base/enum_names.h"
#include "base/interned.h"
#include "base/symbol.h"
#include "kube/strictness.h"

namespace muster {

enum class Effect : std::uint8_t { kAny, kNoSchedule, kPreferNoSchedule, kNoExecute };
constexpr auto EnumNames(Effect) {
  return Names("", "NoSchedule", "PreferNoSchedule", "NoExecute");
}

struct Taint {
  Symbol key;
  Symbol value;
  Effect effect = Effect::kAny;

  // Whether it keeps new pods away, and does not only discourage them.
  [[nodiscard]] bool forbids() const {
    return effect == Effect::kNoSchedule || effect == Effect::kNoExecute;
  }
  bool operator==(const Taint&) const = default;
};

// What a pod must tolerate to go to a cordoned node.
const Taint& CordonTaint();

struct Toleration {
  enum class Operator : std::uint8_t { kUnset, kEqual, kExists, kGt, kLt };

  Symbol key;  // Empty for any.
  Symbol value;
  Effect effect = Effect::kAny;
  Operator op = Operator::kUnset;

  [[nodiscard]] bool Tolerates(const Taint& taint) const;
  [[nodiscard]] std::uint32_t hash() const { return HashAll(key, value, effect, op); }
  bool operator==(const Toleration&) const = default;
};
constexpr auto EnumNames(Toleration::Operator) { return Names("", "Equal", "Exists", "Gt", "Lt"); }

bool Tolerates(std::span<const Toleration> tolerations, const Taint& taint);

Taint ReadTaint(json::Reader& in, Strictness strictness);
Toleration ReadToleration(json::Reader& in, Strictness strictness);

}  // namespace muster
