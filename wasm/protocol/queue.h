// What the module says of its queue: the replies to `queue` and `queues`, and the line `job`.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.h"
#include "protocol/codec.h"
#include "protocol/group_key.h"
#include "protocol/group_reason.h"

namespace muster::protocol {

// The parts of a waiting job's message that programs read. Each is followed by its value, and
// together they end it.
inline constexpr std::string_view kPlaceMark = "; place ";
inline constexpr std::string_view kQueueMark = ", in queue ";
inline constexpr std::string_view kExpectedStartMark = "; expected to start at ";
// Or else one of these may follow the queue.
inline constexpr std::string_view kNoStartMark = "; has no start time, since ";
inline constexpr std::string_view kTooFarBack = "; is too far back for a start time";

// Millicores of CPU, and whole units of every other resource.
using Resources = Entries<std::int64_t>;

// A pod that is in no group has a key of the source `pod`.
struct WaitingJob {
  static constexpr std::string_view kList = "queue";
  GroupKey key;
  Symbol queue;
  std::int32_t place = 0;  // From 1, over all queues. 0 if it cannot start as things are set up.
  GroupReason reason = GroupReason::kPlacing;
  std::string message;
  std::int32_t priority = 0;
  Millis created = 0;
  Millis run_time = 0;
  std::int32_t pods = 0;
  Resources requests;
  std::vector<GroupKey> blockers;
  std::optional<Millis> expected_start;
  bool reserves = false;
  std::vector<Symbol> nodes;  // Those that it has reserved, or else is expected to start on.

  void Fields(this auto& self, auto&& field) {
    field("key", self.key);
    field("queue", self.queue, kIfSet);
    field("place", self.place, kIfSet);
    field("reason", self.reason);
    field("message", self.message);
    field("priority", self.priority);
    field("created", self.created);
    field("runTimeMs", self.run_time, kIfSet);
    field("pods", self.pods);
    field("requests", self.requests);
    field("blockers", self.blockers);
    field("expectedStart", self.expected_start, kIfSet);
    field("reserves", self.reserves);
    field("nodes", self.nodes);
  }
};

// Element i of `counts` is for durations up to 2^i ms.
struct Durations {
  Millis sum = 0;
  std::vector<std::int64_t> counts;

  void Fields(this auto& self, auto&& field) {
    field("sumMs", self.sum);
    field("counts", self.counts);
  }
};

struct QueueView {
  static constexpr std::string_view kList = "queues";
  Symbol name;
  std::int64_t waiting_jobs = 0;
  Resources guaranteed;
  Resources limit;
  Resources used;      // By pods that are bound.
  Resources held;      // For jobs that are starting.
  Resources asked;     // By the other pods that wait.
  Resources reserved;  // For jobs that wait.
  Resources idle;      // The part of that which stands empty.
  Durations waits;     // From the creation of a job to its start.

  void Fields(this auto& self, auto&& field) {
    field("name", self.name);
    field("waitingJobs", self.waiting_jobs);
    field("guaranteed", self.guaranteed);
    field("limit", self.limit);
    field("used", self.used);
    field("held", self.held);
    field("asked", self.asked);
    field("reserved", self.reserved);
    field("idle", self.idle);
    field("waits", self.waits);
  }
};

// Something has become of a job.
struct JobNews {
  static constexpr std::string_view kOut = "job";
  enum class Event : std::uint8_t {
    kStarted,
    kBackfilled,  // It has started ahead of the reservation of `other`.
    kReserved,
    kPreempting,
    kEvicted,          // For `other`.
    kEvictionRefused,  // So `other` has not been given its room.
  };
  std::optional<Event> event;
  GroupKey key;
  GroupKey other;
  std::string message;

  void Fields(this auto& self, auto&& field) {
    field("event", self.event);
    field("key", self.key);
    field("other", self.other, kIfSet);
    field("message", self.message);
  }
};
constexpr auto EnumNames(JobNews::Event) {
  return Names("started", "backfilled", "reserved", "preempting", "evicted", "evictionRefused");
}

}  // namespace muster::protocol
