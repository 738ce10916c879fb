// What Muster and others have written on pods.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/replies.h"

namespace muster::shim {

// A running Muster may be of a later release, so its reason stays text.
struct Condition {
  std::string type, status, reason, message;

  auto operator<=>(const Condition&) const = default;
  void Fields(this auto& self, auto&& field) {
    field("type", self.type);
    field("status", self.status);
    field("reason", self.reason);
    field("message", self.message);
  }
};

// A blank one if the pod has none of that type.
inline Condition ConditionOf(const protocol::PodView& pod, std::string_view type) {
  std::vector<Condition> conditions;
  json::Reader in(pod.status.text);
  in.Member("conditions", [&] { protocol::Read(in, conditions); });
  const auto found = std::ranges::find(conditions, type, &Condition::type);
  return found != conditions.end() ? *found : Condition{};
}

bool IsOneOf(std::string_view reason, std::same_as<GroupReason> auto... reasons) {
  return ((reason == NameOf(reasons)) || ...);
}

// Muster's condition on the members of one job. They differ while a new one is being written.
class Reports {
 public:
  void Count(const protocol::PodView& pod) {
    if (const Condition report = ConditionOf(pod, kGroupReady); !report.reason.empty())
      ++counts_[report];
  }

  // A blank one if there is none.
  [[nodiscard]] Condition MostCommon() const {
    const auto most = std::ranges::max_element(counts_, {}, &Counts::value_type::second);
    return most != counts_.end() ? most->first : Condition{};
  }

 private:
  using Counts = std::map<Condition, std::int32_t>;
  Counts counts_;
};

}  // namespace muster::shim
