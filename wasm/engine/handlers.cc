// The operations with which a host asks for something.
#include <algorithm>
#include <utility>

#include "base/text.h"
#include "engine/engine.h"

namespace muster {
namespace {

std::unexpected<Error> Closed() { return Refuse(ErrorCode::kClosed, "the module was closed"); }

std::unexpected<Error> UnknownPod(const PodRef& pod) {
  return Refuse(ErrorCode::kNotFound,
                Concat(pod.name.ToString(), " with the UID ", Quote(pod.uid), " is not known"),
                "pod");
}

// The stored record, or else the pod that came with the operation.
const Pod* BestKnown(const Pod* stored, const PodArgument& argument) {
  return stored != nullptr || !argument.whole ? stored : &*argument.whole;
}

// A call that merges into a waiting one does not lengthen the queue.
Status CheckRoom(const Cluster& cluster, const op::Enqueue& op) {
  const PodCalls* calls = cluster.calls.FindCalls(op.pod.ref.uid);
  const PodCalls::Patch* patch =
      calls != nullptr && calls->patches().waiting ? &*calls->patches().waiting : nullptr;
  if (op.patch && patch != nullptr) {
    const auto is_new = [&](const Condition& c) {
      return FindCondition(patch->wanted.conditions, c.type) == nullptr;
    };
    const auto added =
        static_cast<std::size_t>(std::ranges::count_if(op.patch->conditions, is_new));
    if (patch->wanted.conditions.size() + added <= StatusPatch::kMaxConditions) return {};
    return Refuse(ErrorCode::kLimit,
                  Concat("a pod may have ", StatusPatch::kMaxConditions, " conditions waiting"),
                  "call.conditions");
  }
  const bool merges = !op.patch && calls != nullptr && calls->bindings().waiting;
  if (merges || cluster.calls.pending() < cluster.config.limits.pending_calls) return {};
  return OverLimit("pendingCalls", cluster.config.limits.pending_calls);
}

}  // namespace

Status Engine::Run(op::Operation& operation) {
  return std::visit([this](auto& op) { return CheckAndHandle(op); }, operation);
}

// Everything that can refuse an operation comes before its pod is added.
Status Engine::CheckAndHandle(auto& op) {
  if constexpr (requires { op.id; }) {
    if (auto unused = CheckId(op.id); !unused) return unused;
  }
  if constexpr (requires { Check(op); }) {
    if (auto allowed = Check(op); !allowed) return allowed;
  }
  if constexpr (requires { op.pod.ref; }) {
    const auto stored = cluster_.Resolve(op.pod);
    if (!stored) return std::unexpected(stored.error());
    return Handle(op, *stored);
  } else {
    return Handle(op);
  }
}

Status Engine::CheckId(const Symbol& id) const {
  if (!live_ids_.contains(id)) return {};
  return Refuse(ErrorCode::kDuplicateId, Concat(Quote(id), " is still in use"), "id");
}

Status Engine::Handle(op::Configure& op) {
  const Config old = std::exchange(cluster_.config, std::move(op.config));
  const Config& config = cluster_.config;
  if (config.seed != old.seed) cluster_.jitter = {static_cast<std::uint64_t>(config.seed)};
  cluster_.router.Configure(config.reconcile == ReconcileMode::kHost, config.limits.reconcile_keys);
  if (!config.publish_load) cluster_.publisher.Cancel();
  if (config.lease != old.lease) cluster_.leadership.Reset();
  if (config.reconcile != old.reconcile || config.scheduler_names != old.scheduler_names)
    cluster_.groups.MarkAllChanged();
  return {};
}

Status Engine::Handle(op::Source& op) {
  feed_.Begin(std::move(op));
  return {};
}

Status Engine::Check(const op::Enqueue& op) const {
  if (closed_) return Closed();
  if (cluster_.leadership.InTerm()) return CheckRoom(cluster_, op);
  return Refuse(ErrorCode::kNotLeader,
                Concat(Quote(cluster_.config.lease.host), " does not hold the Lease ",
                       cluster_.config.lease.name.ToString()));
}

Status Engine::Handle(op::Enqueue& op, const Pod* stored) {
  live_ids_.insert(op.id);
  Ticket ticket{Caller::kHost, std::move(op.id)};
  if (op.patch) {
    if (stored == nullptr && op.pod.whole && op.pod.whole->bound()) op.patch->DropScheduling();
    cluster_.calls.AddPatch(op.pod.ref, std::move(ticket), std::move(*op.patch), cluster_.now);
  } else {
    cluster_.calls.AddBinding(op.pod.ref, std::move(ticket), std::move(op.node), 0, cluster_.now);
  }
  return {};
}

Status Engine::Handle(const op::Assume& op, Pod* stored) {
  const bool reserved = reservations_.FindReservation(op.pod.ref.uid) != nullptr;
  if (stored != nullptr && !reserved) cluster_.Assume(*stored, op.node);
  return {};
}

Status Engine::Handle(const op::Forget& op, Pod* stored) {
  if (reservations_.FindReservation(op.pod.ref.uid) != nullptr) {
    reservations_.Unreserve(op.pod.ref.uid, /*hung_up=*/false);
  } else if (stored != nullptr) {
    cluster_.Assume(*stored, {});
  }
  return {};
}

Status Engine::Handle(const op::Admit& op, Pod* stored) {
  const Pod* pod = BestKnown(stored, op.pod);
  auto refusal = pod != nullptr ? cluster_.gangs.Admit(pod->membership.key) : std::nullopt;
  // If our watch lags, it is we who are short of members. The reservation will wait for it.
  const bool lagging = stored == nullptr || !cluster_.Synced();
  if (lagging && refusal != Refusal::kBackingOff && refusal != Refusal::kOtherGangFirst)
    refusal.reset();
  if (stored != nullptr)
    cluster_.NoteAnswer(*stored, refusal ? Answer::kRefused : Answer::kAdmitted);
  output_.Reply(op.id, protocol::Admission{.ok = !refusal,
                                           .message = std::string(refusal ? TextOf(*refusal) : ""),
                                           .code = refusal});
  return {};
}

Status Engine::Check(const op::Reserve& op) const {
  if (closed_) return Closed();
  const std::int32_t limit = cluster_.config.limits.reservations;
  const bool replaces = reservations_.FindReservation(op.pod.ref.uid) != nullptr;
  if (replaces || reservations_.size() < limit) return {};
  return OverLimit("reservations", limit);
}

Status Engine::Handle(const op::Reserve& op, const Pod* /*stored*/) {
  live_ids_.insert(op.id);
  reservations_.Reserve(op.id, op.pod, op.node);
  return {};
}

Status Engine::Handle(const op::Unreserve& op, const Pod* /*stored*/) {
  reservations_.Unreserve(op.pod.ref.uid, op.hung_up);
  return {};
}

Status Engine::Handle(const op::Metrics& op) {
  const std::int32_t limit = cluster_.config.limits.nodes;
  if (std::ssize(op.measurements) > limit) return OverLimit("nodes", limit);
  cluster_.load.SetMeasurements(op.measurements, cluster_.now);
  if (cluster_.config.publish_load && !closed_ && cluster_.Leads())
    cluster_.publisher.Review(cluster_.now);
  return {};
}

Status Engine::Handle(const op::Score& op, const Pod* stored) {
  const Pod* pod = op.pod.whole ? &*op.pod.whole : stored;
  if (pod == nullptr) return UnknownPod(op.pod.ref);
  output_.Reply(op.id, views().Scores(op, pod->demand));
  return {};
}

Status Engine::Handle(const op::Expect& op) {
  Expectations& expectations = cluster_.router.expectations();
  const std::int32_t limit = cluster_.config.limits.expectations;
  if (expectations.size() + std::ssize(op.uids) > limit) return OverLimit("expectations", limit);
  expectations.Expect(op.group, op.uids);
  return {};
}

Status Engine::Handle(const op::Observed& op) {
  cluster_.router.expectations().Observe(op.group, op.uid);
  return {};
}

Status Engine::Handle(const op::Reconciled& op) {
  if (cluster_.router.queue().Done(op.key, op.ok, cluster_.now)) return {};
  return Refuse(ErrorCode::kNotFound, Concat(op.key.group ? "the group " : "the pod ",
                                             op.key.name.ToString(), " is not being reconciled"));
}

Status Engine::Handle(const op::Query& op) {
  using enum op::Topic;
  const Pod* pod = nullptr;
  if (op.pod && (op.what == kPod || op.what == kGroup)) {
    if (op.what == kGroup && op.pod->whole && op.pod->whole->membership.key.empty()) {
      return Refuse(ErrorCode::kNotFound, "is in no group", "pod");
    }
    const auto stored = cluster_.Resolve(*op.pod);
    if (!stored) return std::unexpected(stored.error());
    pod = BestKnown(*stored, *op.pod);
    if (pod == nullptr) return UnknownPod(op.pod->ref);
    Settle();
  }

  if (op.what == kPod && pod != nullptr) {
    output_.Reply(op.id, views().OfPod(*pod));
  } else if (op.what == kGroup) {
    const GroupKey& key = pod != nullptr ? pod->membership.key : op.key;
    const Group* group = cluster_.groups.FindGroup(key);
    if (key.empty()) return Refuse(ErrorCode::kNotFound, "is in no group", "pod");
    if (group == nullptr)
      return Refuse(ErrorCode::kNotFound,
                    Concat("the group ", key.DisplayName(), " has no members"));
    output_.Reply(op.id, views().OfGroupWithMembers(key, *group));
  } else if (op.what == kNode) {
    // Any node may be asked about: one that is not known has no load.
    const LoadTracker::Entry* entry = cluster_.load.FindEntry(op.name);
    const LoadTracker::Entry unknown;
    output_.Reply(op.id, views().OfNode(op.name, entry != nullptr ? *entry : unknown));
  } else if (op.what == kStats) {
    output_.Reply(op.id, views().Stats());
  } else if (op.what == kSettings) {
    output_.Reply(op.id, protocol::Settings{.request_timeout = config().throttle.timeout});
  } else if (op.what == kMetrics) {
    output_.Reply(op.id, [&](json::Writer& out) { views().WriteMetrics(out); });
  } else {
    output_.Reply(op.id, [&](json::Writer& out) { views().WriteList(out, op); });
  }
  return {};
}

}  // namespace muster
