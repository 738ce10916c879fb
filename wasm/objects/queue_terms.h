#pragma once

#include <cstdint>
#include <string_view>

#include "base/interned.h"
#include "base/symbol.h"
#include "base/time.h"
#include "kube/fields.h"

namespace muster {

// The object that Events about a pod's job go to.
struct Owner {
  Symbol api_version;
  Symbol kind;
  Symbol name;
  Symbol uid;

  [[nodiscard]] std::uint32_t hash() const { return uid.hash(); }
  bool operator==(const Owner&) const = default;
};

// What a pod tells the queue. The pods of one job share it.
struct QueueTerms {
  Symbol queue;
  Symbol peer_queue;  // From another scheduler's key, so it need not be one of ours.
  Millis run_time = 0;
  Symbol bad_run_time;        // As it was typed, if that is no duration.
  bool is_service = false;    // Its controller never lets it end.
  bool is_protected = false;  // From preemption.
  bool never_preempts = false;
  Owner owner;

  [[nodiscard]] std::uint32_t hash() const {
    return HashAll(queue, peer_queue, run_time, bad_run_time, is_protected, owner);
  }
  bool operator==(const QueueTerms&) const = default;
};

inline constexpr std::string_view kQueueLabel = "muster.sched/queue";
inline constexpr std::string_view kRunTimeAnnotation = "muster.sched/run-time";

// Gathers the labels, annotations and fields that give those terms, Muster's own and those of other
// systems.
class QueueClues {
 public:
  // Where the value of this label or annotation belongs, or null if it is of no interest.
  std::string_view* Label(std::string_view key);
  std::string_view* Annotation(std::string_view key);
  // Returns whether that member of a pod's spec is a clue, and so has been read.
  bool ReadSpec(json::Reader& in, std::string_view key);

  [[nodiscard]] QueueTerms Resolve(const Controller& controller) const;

 private:
  std::string_view queue_, peer_queue_;
  std::string_view run_time_, kueue_seconds_;
  std::string_view preemptible_, peer_preemptible_, kai_preemptibility_;
  Millis active_deadline_ = 0;
  bool never_preempts_ = false;
};

}  // namespace muster
