#include "kube/taints.h"

#include <algorithm>

#include "base/text.h"

namespace muster {

const Taint& CordonTaint() {
  static const auto* const taint =
      new Taint{.key = Symbol("node.kubernetes.io/unschedulable"), .effect = Effect::kNoSchedule};
  return *taint;
}

bool Toleration::Tolerates(const Taint& taint) const {
  if (effect != Effect::kAny && effect != taint.effect) return false;
  if (!key.empty() && key != taint.key) return false;
  if (op == Operator::kExists) return true;
  if (op != Operator::kGt && op != Operator::kLt) return value == taint.value;
  const auto number = ParseInteger<std::int64_t>(taint.value);
  const auto bound = ParseInteger<std::int64_t>(value);
  return number && bound && (op == Operator::kGt ? *number > *bound : *number < *bound);
}

bool Tolerates(std::span<const Toleration> tolerations, const Taint& taint) {
  return std::ranges::any_of(tolerations, [&](const auto& each) { return each.Tolerates(taint); });
}

// What a later Kubernetes adds is read so that it rules no node out.
Taint ReadTaint(json::Reader& in, Strictness strictness) {
  Taint taint;
  in.Object([&](std::string_view key) {
    if (key == "key") taint.key = Symbol(in.String());
    else if (key == "value") taint.value = Symbol(in.String());
    else if (key == "effect") taint.effect = ReadEnum(in, strictness, Effect::kAny);
    else if (key != "timeAdded") OnUnknownField(in, strictness);
  });
  if (strictness == Strictness::kAsTyped) {
    in.Require(!taint.key.empty(), "key");
    in.Require(taint.effect != Effect::kAny, "effect");
  }
  return taint;
}

Toleration ReadToleration(json::Reader& in, Strictness strictness) {
  Toleration toleration;
  in.Object([&](std::string_view key) {
    if (key == "key") toleration.key = Symbol(in.String());
    else if (key == "value") toleration.value = Symbol(in.String());
    else if (key == "effect") toleration.effect = ReadEnum(in, strictness, Effect::kAny);
    else if (key == "operator")
      toleration.op = ReadEnum(in, strictness, Toleration::Operator::kExists);
    else if (key != "tolerationSeconds") OnUnknownField(in, strictness);
  });
  return toleration;
}

}  // namespace muster
