#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "json/reader.h"
#include "sim/cluster/api_server.h"

namespace muster::sim {

enum class Scope : std::uint8_t {
  kPod,
  kGroup,
  kJob,
  kDeployment,
  kReplicaSet,
  kStatefulSet,
  kNode,
  kPodGroup,
  kWorkload,
  kSelector,
  kNodeSelector,
};
constexpr auto EnumNames(Scope) {
  return Names("pod", "group", "job", "deployment", "replicaSet", "statefulSet", "node", "podGroup",
               "workload", "selector", "nodeSelector");
}

// Objects, and the pods that belong to them.
struct Selection {
  std::optional<Scope> scope;  // Nothing for all pods.
  ObjectName name;             // For a selector, its text.
  bool may_be_missing = false;
  LabelSelector selector;

  [[nodiscard]] bool IsOfNodes() const {
    return scope == Scope::kNode || scope == Scope::kNodeSelector;
  }
  // Empty unless a workload of one kind is selected.
  [[nodiscard]] std::string WorkloadKind() const;
  [[nodiscard]] std::vector<const Pod*> Pods(const ApiServer& server) const;
  [[nodiscard]] std::vector<Symbol> Nodes(const ApiServer& server) const;
  [[nodiscard]] std::string ToString() const;
};

// NAME or NAMESPACE/NAME.
ObjectName ReadObjectName(json::Reader& in);

// Reads an object that selects pods. `read_other` gets its other members, and returns false for one
// that it does not know.
Selection ReadSelection(json::Reader& in, std::string_view other_fields,
                        const std::function<bool(std::string_view)>& read_other);

// "a, b, c".
std::string Choices(const auto& names) {
  std::string text;
  for (const std::string_view name : names) text += Concat(text.empty() ? "" : ", ", name);
  return text;
}

void FailUnknown(json::Reader& in, const auto&... known) {
  in.Fail(Concat("unknown field; expected one of ", known...));
}

// The error for a selection that has found nothing, unless it may.
Status Missing(const Selection& selection, std::string_view what = "");

}  // namespace muster::sim
