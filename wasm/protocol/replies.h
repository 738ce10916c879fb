// The values of the replies that hosts read.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.h"
#include "protocol/api_resource.h"
#include "protocol/calls.h"
#include "protocol/codec.h"
#include "protocol/group_key.h"
#include "protocol/group_reason.h"
#include "protocol/pod_ref.h"
#include "protocol/refusal.h"
#include "protocol/stage.h"

namespace muster::protocol {

struct Admission {
  bool ok = false;
  std::string message;
  std::optional<Refusal> code;
  std::optional<std::vector<Symbol>> nodes;  // Those that remain of the offer. Nothing for all.
  Millis ask_again_after = 0;                // If set, the answer is not yet for the scheduler.

  void Fields(this auto& self, auto&& field) {
    field("ok", self.ok);
    field("message", self.message);
    field("code", self.code, kIfSet);
    field("nodes", self.nodes, kIfSet);
    field("askAgainMs", self.ask_again_after, kIfSet);
  }
};

// By node, in the order in which they were asked for.
struct Scores {
  Entries<std::int32_t> scores;
  std::optional<Entries<RawJson>> explain;

  void Fields(this auto& self, auto&& field) {
    field("scores", self.scores);
    field("explain", self.explain, kIfSet);
  }
};

// Only a gang with live members has `held` to `backoff_until`. A page leaves out the members.
struct GroupView {
  static constexpr std::string_view kList = "groups";

  GroupKey key;
  std::optional<std::int32_t> min_count;  // 0 for no gang; nothing if it is unknown or invalid.
  EnumArray<Stage, std::int32_t> counts;
  std::optional<std::int64_t> held;
  std::optional<bool> complete;
  std::optional<bool> was_complete;
  std::optional<GroupReason> reason;
  std::string message;
  std::optional<Millis> deadline;
  Millis backoff_until = 0;
  std::string state;  // With planning on.
  std::optional<std::vector<PodRef>> unscheduled;
  std::optional<std::vector<PodRef>> assumed;
  std::optional<std::vector<PodRef>> assigned;

  void Fields(this auto& self, auto&& field) {
    field("key", self.key);
    field("minCount", self.min_count);
    field("counts", self.counts);
    field("held", self.held, kIfSet);
    field("complete", self.complete, kIfSet);
    field("wasComplete", self.was_complete, kIfSet);
    field("reason", self.reason, kIfSet);
    field("message", self.message, kIfSet);
    field("deadline", self.deadline, kIfSet);
    field("backoffUntil", self.backoff_until, kIfSet);
    field("state", self.state, kIfSet);
    field("unscheduled", self.unscheduled, kIfSet);
    field("assumed", self.assumed, kIfSet);
    field("assigned", self.assigned, kIfSet);
  }
};

struct Amounts {
  std::int64_t cpu_millis = 0;
  std::int64_t memory_bytes = 0;
  std::int64_t extended = 0;

  void Fields(this auto& self, auto&& field) {
    field("cpuMillis", self.cpu_millis);
    field("memoryBytes", self.memory_bytes);
    field("extended", self.extended);
  }
};

struct PodView {
  static constexpr std::string_view kList = "pods";

  Symbol ns;
  Symbol name;
  Symbol uid;
  std::string phase;
  Stage stage = Stage::kPending;
  Symbol node;
  Symbol assumed_node;
  Symbol planned_node;
  Symbol scheduler_name;
  std::int32_t priority = 0;
  Amounts requests;
  GroupKey group;
  std::string reservation;
  RawJson status;  // As in a v1 Pod.
  Symbol queue;    // With planning on, as are the next three.
  Millis started = 0;
  Millis expected_end = 0;
  bool backfilled = false;
  Millis created = 0;

  [[nodiscard]] GroupKey Job() const { return group.empty() ? GroupKey{ns, name}.Shown() : group; }

  void Fields(this auto& self, auto&& field) {
    field("namespace", self.ns);
    field("name", self.name);
    field("uid", self.uid);
    field("phase", self.phase);
    field("stage", self.stage);
    field("node", self.node, kIfSet);
    field("assumedNode", self.assumed_node, kIfSet);
    field("plannedNode", self.planned_node, kIfSet);
    field("schedulerName", self.scheduler_name, kIfSet);
    field("priority", self.priority);
    field("requests", self.requests);
    field("group", self.group, kIfSet);
    field("reservation", self.reservation, kIfSet);
    field("status", self.status);
    field("queue", self.queue, kIfSet);
    field("started", self.started, kIfSet);
    field("expectedEnd", self.expected_end, kIfSet);
    field("backfilled", self.backfilled, kIfSet);
    field("created", self.created, kIfSet);
  }
};

struct RecentPod {
  PodRef pod;
  Millis at = 0;

  void Fields(this auto& self, auto&& field) {
    field("pod", self.pod);
    field("at", self.at);
  }
};

struct NodeView {
  static constexpr std::string_view kList = "nodes";

  Symbol name;
  bool known = false;
  bool cordoned = false;
  std::int64_t pods = 0;
  Amounts capacity;
  Amounts allocatable;
  Amounts requested;
  RawJson sample;  // As in the load annotation.
  std::optional<bool> fresh;
  std::vector<RecentPod> recent;
  Entries<Symbol> topology;  // With planning on: its labels of the levels, widest first.

  void Fields(this auto& self, auto&& field) {
    field("name", self.name);
    field("known", self.known);
    field("cordoned", self.cordoned);
    field("pods", self.pods);
    field("capacity", self.capacity);
    field("allocatable", self.allocatable);
    field("requested", self.requested);
    field("sample", self.sample, kIfSet);
    field("fresh", self.fresh, kIfSet);
    field("recent", self.recent);
    field("topology", self.topology, kIfSet);
  }
};

// Whether a pod could go to a node now.
struct Fit {
  bool fits = false;
  std::string cause;
  std::string subject;
  Entries<std::int64_t> requests;
  Entries<std::int64_t> left;  // Of what the node has allocatable.

  void Fields(this auto& self, auto&& field) {
    field("fits", self.fits);
    field("cause", self.cause, kIfSet);
    field("subject", self.subject, kIfSet);
    field("requests", self.requests);
    field("left", self.left);
  }
};

struct SourceView {
  ApiResource resource = ApiResource::kPods;
  bool listed = false;
  bool failing = false;
  std::optional<Millis> last_heard_at;

  void Fields(this auto& self, auto&& field) {
    field("resource", self.resource);
    field("listed", self.listed);
    field("failing", self.failing);
    field("lastHeardAt", self.last_heard_at, kIfSet);
  }
};

struct Stats {
  Millis now = 0;
  std::int64_t pods = 0;
  std::int64_t nodes = 0;
  std::int64_t groups = 0;
  std::int64_t group_objects = 0;
  std::int64_t load_entries = 0;
  std::int64_t load_nodes = 0;
  std::int64_t pending_calls = 0;
  std::int64_t in_flight_calls = 0;
  std::int64_t reservations = 0;
  std::int64_t reconcile_keys = 0;
  std::int64_t expectations = 0;
  EnumArray<CallType, std::int64_t> pending;
  EnumArray<CallType, std::int64_t> calls;
  EnumArray<Outcome, std::int64_t> results;
  std::int64_t requests = 0;
  std::int64_t retries = 0;
  bool ready = false;
  std::vector<SourceView> sources;

  [[nodiscard]] std::int64_t OpenCalls() const { return pending_calls + in_flight_calls; }

  void Fields(this auto& self, auto&& field) {
    field("now", self.now);
    field("pods", self.pods);
    field("nodes", self.nodes);
    field("groups", self.groups);
    field("groupObjects", self.group_objects);
    field("loadEntries", self.load_entries);
    field("loadNodes", self.load_nodes);
    field("pendingCalls", self.pending_calls);
    field("inFlightCalls", self.in_flight_calls);
    field("reservations", self.reservations);
    field("reconcileKeys", self.reconcile_keys);
    field("expectations", self.expectations);
    field("pending", self.pending);
    field("calls", self.calls);
    field("results", self.results);
    field("requests", self.requests);
    field("retries", self.retries);
    field("ready", self.ready);
    field("sources", self.sources);
  }
};

// The settings that a host must follow.
struct Settings {
  Millis request_timeout = 30 * kSecond;  // The default, for a module of ABI 1.0.

  void Fields(this auto& self, auto&& field) { field("requestTimeoutMs", self.request_timeout); }
};

template <typename Item>
struct Page {
  std::int64_t total = 0;
  std::vector<Item> items;

  void Fields(this auto& self, auto&& field) {
    field("total", self.total);
    field("items", self.items);
  }
};

}  // namespace muster::protocol
