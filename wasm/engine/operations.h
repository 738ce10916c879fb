// The ABI's operations, read and validated. docs/abi.md says what each one means.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "calls/http.h"
#include "calls/status_patch.h"
#include "engine/config.h"
#include "load/metrics_document.h"
#include "objects/pod.h"
#include "protocol/source.h"
#include "routing/work_queue.h"

namespace muster::op {

struct Configure {
  Config config;
};

struct Clock {
  Millis now = 0;
};

struct Tick {
  Millis now = 0;
};

// The base of the operations that concern the instance around the engine.
struct Framing {};

struct Snapshot : Framing {
  Symbol id;
  std::int32_t page = 0;
};

struct Restore : Framing {
  std::int32_t version = 0;
  std::int32_t page = 0;
  std::int32_t pages = 0;
  std::string_view checksum;
  std::string_view data;
};

struct Record : Framing {
  bool on = false;
};

struct Origin : Framing {
  std::int64_t line = 1;
  std::int64_t index = 0;
  std::string file;
};

struct Enqueue {
  Symbol id;
  PodArgument pod;
  std::optional<StatusPatch> patch;  // Without one, it is a binding.
  Symbol node;
};

struct Respond {
  std::int64_t request = 0;
  Response response;
};

struct Assume {
  PodArgument pod;
  Symbol node;
};

struct Forget {
  PodArgument pod;
};

struct Admit {
  Symbol id;
  PodArgument pod;
  std::optional<std::vector<Symbol>> nodes;
  std::optional<Millis> waited;  // How long the call has been put off, if the host can do that.
  bool chooses = false;          // One node is wanted, if the scheduler would not know better.
};

struct Reserve {
  Symbol id;
  PodArgument pod;
  Symbol node;
};

struct Unreserve {
  PodArgument pod;
  bool hung_up = false;
};

struct Metrics {
  std::vector<Measurement> measurements;
};

struct Score {
  Symbol id;
  PodArgument pod;
  std::vector<Symbol> nodes;
  bool explain = false;
  bool rank = false;
};

struct Expect {
  ObjectName group;
  std::vector<Symbol> uids;
};

struct Observed {
  ObjectName group;
  Symbol uid;
};

struct Reconciled {
  ReconcileKey key;
  bool ok = false;
};

enum class Topic : std::uint8_t {
  kGroup,
  kPod,
  kNode,
  kStats,
  kGroups,
  kPods,
  kNodes,
  kCalls,
  kMetrics,
  kSettings,
  kFit,
  kQueue,
  kQueues,
};
constexpr auto EnumNames(Topic) {
  return Names("group", "pod", "node", "stats", "groups", "pods", "nodes", "calls", "metrics",
               "settings", "fit", "queue", "queues");
}

struct Query {
  Symbol id;
  Topic what = Topic::kStats;
  std::optional<PodArgument> pod;
  GroupKey key;
  Symbol name;
  std::int32_t offset = 0;
  std::int32_t limit = 500;
};

struct Close {};

using Operation = std::variant<Close, Configure, Clock, Tick, Source, Origin, Enqueue, Respond,
                               Assume, Forget, Admit, Reserve, Unreserve, Metrics, Score, Expect,
                               Observed, Reconciled, Query, Snapshot, Restore, Record>;

// Reads the object of the operation `name`. A `configure` starts from `current`.
Operation Read(json::Reader& in, std::string_view name, const Config& current);

}  // namespace muster::op
