#include "objects/queue_terms.h"

#include <algorithm>
#include <limits>

#include "base/text.h"
#include "protocol/duration.h"

namespace muster {
namespace {

// So that an end, and the ends of those that follow it, stay far from overflowing.
constexpr Millis kLongestRunTime = kDay * 365 * 10;

// Anything else, such as "False" or "no", is taken for a wish to be spared.
bool IsTrue(std::string_view text) { return text == "true" || text == "True" || text == "TRUE"; }

// A static pod's owner is its node.
bool RunsServices(std::string_view kind) {
  return kind == "ReplicaSet" || kind == "StatefulSet" || kind == "DaemonSet" ||
         kind == "ReplicationController" || kind == "Node";
}

Symbol Bounded(std::string_view text) {
  constexpr std::size_t kLongest = 253;
  return text.size() <= kLongest ? Symbol(text) : Symbol(Shorten(text, kLongest));
}

Millis RunTimeIn(std::string_view text) {
  std::string compact(text);
  std::erase_if(compact, [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; });
  return ParseDuration(compact).value_or(0);
}

}  // namespace

std::string_view* QueueClues::Label(std::string_view key) {
  if (key == kQueueLabel) return &queue_;
  if (key == "kai.scheduler/queue" || key == "volcano.sh/queue-name" ||
      key == "quota.scheduling.koordinator.sh/name")
    return &peer_queue_;
  if (key == "kueue.x-k8s.io/max-exec-time-seconds") return &kueue_seconds_;
  if (key == "volcano.sh/preemptable" || key == "quota.scheduling.koordinator.sh/preemptible")
    return &peer_preemptible_;
  return key == "kai.scheduler/preemptibility" ? &kai_preemptibility_ : nullptr;
}

std::string_view* QueueClues::Annotation(std::string_view key) {
  if (key == kRunTimeAnnotation) return &run_time_;
  if (key == "muster.sched/preemptible") return &preemptible_;
  if (key == "scheduling.volcano.sh/queue-name" || key == "volcano.sh/queue-name" ||
      key == "yunikorn.apache.org/queue")
    return &peer_queue_;
  if (key == "volcano.sh/preemptable" || key == "yunikorn.apache.org/allow-preemption")
    return &peer_preemptible_;
  return nullptr;
}

bool QueueClues::ReadSpec(json::Reader& in, std::string_view key) {
  if (key == "activeDeadlineSeconds") {
    const std::int64_t seconds = in.Integer(0, std::numeric_limits<std::int64_t>::max());
    active_deadline_ = std::min(seconds, kLongestRunTime / kSecond) * kSecond;
  } else if (key == "preemptionPolicy") {
    never_preempts_ = in.String() == "Never";
  } else {
    return false;
  }
  return true;
}

QueueTerms QueueClues::Resolve(const Controller& controller) const {
  QueueTerms terms{.queue = Bounded(queue_),
                   .peer_queue = Bounded(peer_queue_),
                   .is_service = RunsServices(controller.kind),
                   .never_preempts = never_preempts_,
                   .owner = {Bounded(controller.api_version), Bounded(controller.kind),
                             Bounded(controller.name), Bounded(controller.uid)}};
  if (!run_time_.empty()) {
    terms.run_time = RunTimeIn(run_time_);
    if (terms.run_time == 0) terms.bad_run_time = Bounded(run_time_);
  } else if (!kueue_seconds_.empty()) {
    terms.run_time = std::max(ParseInteger<std::int32_t>(kueue_seconds_).value_or(0), 0) * kSecond;
  }
  terms.run_time =
      terms.run_time > 0 ? std::min(terms.run_time, kLongestRunTime) : active_deadline_;

  const std::string_view preemptible = preemptible_.empty() ? peer_preemptible_ : preemptible_;
  terms.is_protected =
      preemptible.empty() ? kai_preemptibility_ == "non-preemptible" : !IsTrue(preemptible);
  return terms;
}

}  // namespace muster
