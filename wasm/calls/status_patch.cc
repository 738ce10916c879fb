#include "calls/status_patch.h"

#include <algorithm>
#include <utility>

#include "json/writer.h"
#include "objects/pod_json.h"

namespace muster {
namespace {

void Store(Condition condition, std::vector<Condition>& conditions) {
  if (Condition* existing = FindCondition(conditions, condition.type)) {
    *existing = std::move(condition);
  } else {
    conditions.push_back(std::move(condition));
  }
}

bool Alters(const Condition& wanted, const Condition* stored) {
  return stored == nullptr || wanted.status != stored->status || wanted.reason != stored->reason ||
         wanted.message != stored->message || wanted.last_probe != stored->last_probe ||
         wanted.observed_generation > stored->observed_generation;
}

void WriteTextOrNull(json::Writer& out, const Symbol& text) {
  if (text.empty()) return out.Value(nullptr);
  out.Value(text);
}

// The fields in which `to` differs from `from`, or all of them. Null removes a field.
void WriteDifference(json::Writer& out, const Condition* from, const Condition& to) {
  const auto differs = [&](auto field) { return from == nullptr || from->*field != to.*field; };
  out.Object([&] {
    if (differs(&Condition::last_probe)) WriteTimeOrNull(out.Key("lastProbeTime"), to.last_probe);
    if (differs(&Condition::last_transition))
      WriteTimeOrNull(out.Key("lastTransitionTime"), to.last_transition);
    if (differs(&Condition::message)) WriteTextOrNull(out.Key("message"), to.message);
    if (differs(&Condition::observed_generation)) {
      out.Key("observedGeneration")
          .Raw(to.observed_generation == 0 ? "null" : std::to_string(to.observed_generation));
    }
    if (differs(&Condition::reason)) WriteTextOrNull(out.Key("reason"), to.reason);
    if (differs(&Condition::status)) out.Field("status", to.status);
    out.Field("type", to.type);
  });
}

void WriteWholeStatus(json::Writer& out, const StatusPatch& patch) {
  if (!patch.conditions.empty()) {
    out.Key("conditions").Array([&] {
      for (const Condition& condition : patch.conditions) WriteDifference(out, nullptr, condition);
    });
  }
  if (patch.nomination) WriteTextOrNull(out.Key("nominatedNodeName"), *patch.nomination);
}

void WriteConditionChanges(json::Writer& out, const PodStatus& base, const PodStatus& target) {
  if (!base.conditions.empty()) {
    out.Key("$setElementOrder/conditions").Array([&] {
      for (const Condition& condition : target.conditions) {
        out.Object([&] { out.Field("type", condition.type); });
      }
    });
  }
  out.Key("conditions").Array([&] {
    // Conditions are replaced in place or appended, so the two lists line up.
    for (std::size_t i = 0; i < target.conditions.size(); ++i) {
      if (i >= base.conditions.size()) {
        WriteCondition(out, target.conditions[i]);
      } else if (base.conditions[i] != target.conditions[i]) {
        WriteDifference(out, &base.conditions[i], target.conditions[i]);
      }
    }
  });
}

void WriteStatusChanges(json::Writer& out, const StatusPatch& patch, const PodStatus& base) {
  PodStatus target = base;
  patch.WriteOver(target);
  if (target.conditions != base.conditions) WriteConditionChanges(out, base, target);
  if (target.nominated_node != base.nominated_node)
    WriteTextOrNull(out.Key("nominatedNodeName"), target.nominated_node);
}

}  // namespace

void StatusPatch::Set(Condition condition) { Store(std::move(condition), conditions); }

void StatusPatch::Absorb(StatusPatch older) {
  for (Condition& condition : older.conditions) {
    if (FindCondition(conditions, condition.type) == nullptr)
      conditions.push_back(std::move(condition));
  }
  if (!nomination) nomination = std::move(older.nomination);
  if (requeue.empty()) requeue = std::move(older.requeue);
  is_urgent = is_urgent || older.is_urgent;
}

bool StatusPatch::DropScheduling() {
  const auto is_failure = [](const Condition& c) {
    return c.type == kPodScheduled && c.status != "True";
  };
  const bool had_failure = std::erase_if(conditions, is_failure) > 0;
  const bool had_nomination = nomination && !nomination->empty();
  if (had_nomination) nomination.reset();
  requeue = {};
  is_urgent = is_urgent && std::ranges::any_of(conditions, MarksVictim);
  return had_failure || had_nomination;
}

bool StatusPatch::Changes(const PodStatus* status) const {
  if (!requeue.empty()) return true;
  if (status == nullptr) return nomination || !conditions.empty();
  if (nomination && *nomination != status->nominated_node) return true;
  return std::ranges::any_of(conditions, [&](const Condition& wanted) {
    return Alters(wanted, FindCondition(status->conditions, wanted.type));
  });
}

StatusPatch StatusPatch::Stamped(const PodStatus& status, Millis now) const {
  StatusPatch stamped = *this;
  for (Condition& condition : stamped.conditions) {
    const Condition* stored = FindCondition(status.conditions, condition.type);
    const bool same = stored != nullptr && stored->status == condition.status;
    // At least a second, because 0 is unset and the clock may not have been set.
    condition.last_transition =
        same ? stored->last_transition : std::max<Millis>(now / kSecond, 1) * kSecond;
  }
  return stamped;
}

void StatusPatch::WriteOver(PodStatus& status) const {
  for (const Condition& condition : conditions) Store(condition, status.conditions);
  if (nomination) status.nominated_node = *nomination;
}

std::string PatchBody(const Symbol& uid, const StatusPatch& stamped, const PodStatus* base) {
  return json::ObjectText([&](json::Writer& out) {
    out.Key("metadata").Object([&] {
      if (!stamped.requeue.empty()) {
        out.Key("annotations").Object([&] { out.Field(kWakeAnnotation, stamped.requeue); });
      }
      out.Field("uid", uid);
    });
    out.Key("status").Object([&] {
      if (base == nullptr) return WriteWholeStatus(out, stamped);
      WriteStatusChanges(out, stamped, *base);
    });
  });
}

}  // namespace muster
