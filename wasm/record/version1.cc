// Version 1 followed the layout of the classes of its time. It is read into structs of that layout,
// of which the facts are kept and the totals dropped.
#include "record/version1.h"

#include <utility>

#include "record/archive.h"
#include "record/format.h"

namespace muster {
namespace {

struct OldResources {
  Amount cpu = 0;
  Amount memory = 0;
  Amount extended = 0;

  [[nodiscard]] ResourceList Named() const {
    ResourceList list;
    if (cpu != 0) list.Set(kCpu, cpu);
    if (memory != 0) list.Set(kMemory, memory);
    if (extended != 0) list.Set(kUnnamedResources, extended);
    return list;
  }
};

struct OldDemand {
  Demand demand;
  OldResources requests;
};

struct OldPod {
  Pod pod;
  OldDemand demand;
};

struct OldNode {
  Node node;
  OldResources capacity;
  OldResources allocatable;
  std::uint8_t taints = 0;
};

struct OldRecentPod {
  Millis at = 0;
};

struct OldLoadEntry {
  std::optional<OldNode> node;
  std::optional<Sample> polled;
  std::optional<Sample> sample;
  std::map<Symbol, OldRecentPod> recent;
};

struct OldLoad {
  std::map<Symbol, OldLoadEntry> entries;
  std::map<Symbol, Millis> cleanups;
};

struct OldGang {
  Gang gang;
};

struct OldGangs {
  std::map<GroupKey, OldGang> gangs;
  std::set<GroupKey> awaiting_node;
  std::set<GroupKey> awaiting_departure;
  std::map<GroupKey, Millis> wakes;
};

struct OldRouter {
  Expectations::State expectations;
  WorkQueue::State queue;
};

struct OldEngine {
  EngineState state;  // The parts that have not changed.
  EnumArray<ApiResource, std::map<ObjectName, GroupObject>> group_objects;
  OldGangs gangs;
  OldLoad load;
  OldRouter router;
  std::map<Symbol, BindCall> reservations;
  std::map<Symbol, Millis> pod_deadlines;
  std::map<GroupKey, Millis> reports_due;
};

struct OldState {
  OldEngine engine;
  std::vector<OldPod> pods;
  std::vector<PodCalls::State> pod_calls;
  EnumArray<CallType, std::vector<Symbol>> lanes;
};

// What is not named here has the same names as now. So a member that is added to one of those types
// must do with 0 or empty, or else the type needs its old names here.
struct Version1 : Format {
  static constexpr bool kAbsentMeansZero = true;
  using Format::Fields;

  // clang-format off
  static void Fields(OldResources& s, auto&& f) {
    f("cpu", s.cpu); f("memory", s.memory); f("extended", s.extended);
  }
  static void Fields(OldDemand& s, auto&& f) { f("requests", s.requests); CpuUse(s.demand, f); }
  static void Fields(OldPod& s, auto&& f) { AllButShape(s.pod, f); f("demand", s.demand); }
  static void Fields(OldNode& s, auto&& f) {
    f("name", s.node.name); f("uid", s.node.uid); f("capacity", s.capacity);
    f("allocatable", s.allocatable); f("cordoned", s.node.cordoned); f("taints", s.taints);
    f("published", s.node.published); f("listing", s.node.last_listing);
  }
  static void Fields(OldRecentPod& s, auto&& f) { f("at", s.at); }
  static void Fields(OldLoadEntry& s, auto&& f) {
    f("node", s.node); f("polled", s.polled); f("sample", s.sample); f("recent", s.recent);
  }
  static void Fields(OldLoad& s, auto&& f) { f("entries", s.entries); f("cleanups", s.cleanups); }
  static void Fields(OldGang& s, auto&& f) {
    Turn& turn = s.gang.turn;
    f("priority", turn.priority); f("created", turn.created); f("attemptBegan", turn.since);
    History(s.gang, f);
  }
  static void Fields(OldGangs& s, auto&& f) {
    f("gangs", s.gangs); f("awaitingNode", s.awaiting_node);
    f("awaitingDeparture", s.awaiting_departure); f("wakes", s.wakes);
  }
  static void Fields(Throttle::InFlight& s, auto&& f) {
    bool for_node = false;
    f("subject", s.subject); f("forNode", for_node); f("sent", s.sent);
    if (for_node) s.purpose = Purpose::kNodeLoad;
  }
  static void Fields(OldRouter& s, auto&& f) { f("awaited", s.expectations); Fields(s.queue, f); }
  static void Fields(OldEngine& s, auto&& f) {
    EngineState& e = s.state;
    f("config", e.config); f("now", e.now); f("jitter", e.jitter.state); f("sources", e.cursors);
    f("groupObjects", s.group_objects); f("gangs", s.gangs); f("load", s.load);
    f("publisher", e.publisher); f("router", s.router); f("calls", e.calls);
    f("throttle", e.requests); f("reservations", s.reservations);
    f("podDeadlines", s.pod_deadlines); f("lostNodes", e.bind_calls.lost_nodes);
    f("reports", e.reports); f("reportsDue", s.reports_due); f("wasSynced", e.was_in_charge);
    f("closed", e.closed); f("leadership", e.leadership); f("gangWaits", e.bind_calls.waits);
  }
  static void Fields(OldState& s, auto&& f) {
    f("engine", s.engine); f("pods", s.pods); f("podCalls", s.pod_calls); f("lanes", s.lanes);
  }
  // clang-format on
};

template <typename Key>
Millis TimeOf(const std::map<Key, Millis>& times, const Key& key) {
  const Millis* at = Find(times, key);
  return at != nullptr ? *at : kNever;
}

Pod Converted(OldPod old) {
  old.demand.demand.requests = old.demand.requests.Named();
  old.pod.shape.demand = Interned(std::move(old.demand.demand));
  return std::move(old.pod);
}

// Only the number of its taints was kept, which is also how a recording's events show them.
Node Converted(OldNode old) {
  old.node.capacity = old.capacity.Named();
  old.node.allocatable = old.allocatable.Named();
  old.node.taints.resize(old.taints);
  return std::move(old.node);
}

void ConvertLoad(const OldLoad& old, EngineState& state) {
  for (const auto& [name, entry] : old.entries) {
    if (entry.node) state.cache.nodes.push_back(Converted(*entry.node));
    LoadTracker::NodeState& node = state.load[name];
    node = {entry.polled, entry.sample, {}, TimeOf(old.cleanups, name)};
    for (const auto& [uid, pod] : entry.recent) node.placed_at[uid] = pod.at;
  }
}

// One that is idle here and has members that wait finds that out at its next review.
GangState StateOf(const Gang& gang) {
  if (gang.deadline != kNever) return GangState::kHolding;
  if (gang.beaten_by) return GangState::kYielding;
  return gang.backoff_until != 0 ? GangState::kBackingOff : GangState::kIdle;
}

Gangs::State Converted(const OldGangs& old) {
  Gangs::State state{.requeues = old.wakes,
                     .awaiting_node = old.awaiting_node,
                     .awaiting_departure = old.awaiting_departure};
  for (const auto& [key, entry] : old.gangs) {
    Gang& gang = state.gangs[key] = entry.gang;
    gang.state = StateOf(gang);
    gang.turn.job = key;
    if (gang.expiries > 0) gang.last_expiry = gang.backoff_began;
  }
  return state;
}

}  // namespace

EngineState ReadVersion1(json::Reader& in) {
  auto [old, pods, pod_calls, lanes] = archive::Loaded<Version1, OldState>(in);
  EngineState state = std::move(old.state);
  for (OldPod& pod : pods) state.cache.pods.push_back(Converted(std::move(pod)));
  for (const auto& objects : old.group_objects.values) {
    for (const auto& [name, object] : objects) state.cache.objects.emplace_back(object);
  }
  ConvertLoad(old.load, state);
  state.gangs = Converted(old.gangs);
  for (auto& [key, report] : state.reports) report.due = TimeOf(old.reports_due, key);
  for (auto& [uid, call] : old.reservations) {
    call.gives_up_at = TimeOf(old.pod_deadlines, uid);
    state.bind_calls.calls.push_back(call);
  }
  state.expectations = std::move(old.router.expectations);
  state.work_queue = std::move(old.router.queue);
  state.calls.pods = std::move(pod_calls);
  state.calls.ready = std::move(lanes);
  return state;
}

}  // namespace muster
