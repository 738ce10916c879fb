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

// A call that merges into a waiting one does not lengthen the queue.
Status CheckRoom(const Components& parts, const op::Enqueue& op) {
  const PodCalls* calls = parts.calls.FindCalls(op.pod.ref.uid);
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
  if (merges || parts.calls.pending() < parts.config.limits.pending_calls) return {};
  return OverLimit("pendingCalls", parts.config.limits.pending_calls);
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
    const auto stored = Resolve(op.pod);
    if (!stored) return std::unexpected(stored.error());
    return Handle(op, *stored);
  } else {
    return Handle(op);
  }
}

Result<const Pod*> Engine::Resolve(const PodArgument& argument) {
  const Pod* pod = parts_.cache.FindPod(argument.ref.uid);
  if (pod != nullptr && pod->ref.name != argument.ref.name) {
    return Refuse(ErrorCode::kInvalidField, Concat("has the UID of ", pod->ref.name.ToString()),
                  "pod");
  }
  const bool watched = std::ranges::count(parts_.config.sources, ApiResource::kPods) != 0;
  if (pod != nullptr || !argument.whole || watched) return pod;
  if (auto added = feed_.Set(*argument.whole, Cause::kEvent); !added)
    return std::unexpected(added.error());
  return parts_.cache.FindPod(argument.ref.uid);
}

Status Engine::CheckId(const Symbol& id) const {
  if (!live_ids_.contains(id)) return {};
  return Refuse(ErrorCode::kDuplicateId, Concat(Quote(id), " is still in use"), "id");
}

Status Engine::Handle(op::Configure& op) {
  const Config old = std::exchange(parts_.config, std::move(op.config));
  const Config& config = parts_.config;
  if (config.seed != old.seed) parts_.jitter = {static_cast<std::uint64_t>(config.seed)};
  parts_.OnConfigured();
  if (!config.publish_load) parts_.publisher.Cancel();
  if (config.lease != old.lease) parts_.leadership.Reset();
  const bool other_pods = config.scheduler_names != old.scheduler_names;
  if (other_pods || config.gangs.planning != old.gangs.planning) {
    parts_.groups.Rebuild();
    parts_.groups.MarkAllChanged();
  }
  if (other_pods || config.gangs.planning != old.gangs.planning ||
      config.gangs.topology != old.gangs.topology) {
    parts_.gangs.OnSettingsChanged();
  } else if (config.gangs.queue != old.gangs.queue) {
    parts_.gangs.lineup().OnSettingsChanged();
  }
  if (config.reconcile != old.reconcile) parts_.groups.MarkAllChanged();
  return {};
}

Status Engine::Handle(op::Source& op) {
  feed_.Begin(std::move(op));
  return {};
}

Status Engine::Check(const op::Enqueue& op) const {
  if (closed_) return Closed();
  if (parts_.leadership.InTerm()) return CheckRoom(parts_, op);
  return Refuse(ErrorCode::kNotLeader,
                Concat(Quote(parts_.config.lease.host), " does not hold the Lease ",
                       parts_.config.lease.name.ToString()));
}

Status Engine::Handle(op::Enqueue& op, const Pod* stored) {
  live_ids_.insert(op.id);
  Ticket ticket{Caller::kHost, std::move(op.id)};
  if (op.patch) {
    if (stored == nullptr && op.pod.whole && op.pod.whole->bound()) op.patch->DropScheduling();
    parts_.calls.AddPatch(op.pod.ref, std::move(ticket), std::move(*op.patch), parts_.now);
  } else {
    parts_.calls.AddBinding(op.pod.ref, std::move(ticket), std::move(op.node), 0, parts_.now);
    PromiseRoom(op.pod.ref.uid);
  }
  return {};
}

Status Engine::Handle(const op::Assume& op, const Pod* stored) {
  const bool reserved = bind_calls_.FindCall(op.pod.ref.uid) != nullptr;
  if (stored != nullptr && !reserved) parts_.cache.Assume(op.pod.ref.uid, op.node);
  return {};
}

Status Engine::Handle(const op::Forget& op, const Pod* stored) {
  if (bind_calls_.FindCall(op.pod.ref.uid) != nullptr) {
    bind_calls_.Unreserve(op.pod.ref.uid, /*hung_up=*/false);
  } else if (stored != nullptr) {
    parts_.cache.Assume(op.pod.ref.uid, {});
  }
  return {};
}

Status Engine::Check(const op::Reserve& op) const {
  if (closed_) return Closed();
  const std::int32_t limit = parts_.config.limits.bind_calls;
  const bool replaces = bind_calls_.FindCall(op.pod.ref.uid) != nullptr;
  if (replaces || bind_calls_.size() < limit) return {};
  return OverLimit("reservations", limit);
}

Status Engine::Handle(const op::Reserve& op, const Pod* /*stored*/) {
  live_ids_.insert(op.id);
  bind_calls_.Reserve(op.id, op.pod, op.node);
  return {};
}

Status Engine::Handle(const op::Unreserve& op, const Pod* /*stored*/) {
  bind_calls_.Unreserve(op.pod.ref.uid, op.hung_up);
  return {};
}

Status Engine::Handle(const op::Metrics& op) {
  const std::int32_t limit = parts_.config.limits.nodes;
  if (std::ssize(op.measurements) > limit) return OverLimit("nodes", limit);
  parts_.load.SetMeasurements(op.measurements, parts_.now);
  if (parts_.config.publish_load && !closed_ && parts_.Leads()) parts_.publisher.Review(parts_.now);
  return {};
}

Status Engine::Handle(const op::Score& op, const Pod* stored) {
  const Pod* pod = op.pod.whole ? &*op.pod.whole : stored;
  if (pod == nullptr) return UnknownPod(op.pod.ref);
  output_.Reply(op.id, views().Scores(op, pod->demand()));
  return {};
}

Status Engine::Handle(const op::Expect& op) {
  Expectations& expectations = parts_.router.expectations();
  const std::int32_t limit = parts_.config.limits.expectations;
  if (expectations.size() + std::ssize(op.uids) > limit) return OverLimit("expectations", limit);
  expectations.Expect(op.group, op.uids);
  return {};
}

Status Engine::Handle(const op::Observed& op) {
  parts_.router.expectations().Observe(op.group, op.uid);
  return {};
}

Status Engine::Handle(const op::Reconciled& op) {
  if (parts_.router.queue().Done(op.key, op.ok, parts_.now)) return {};
  return Refuse(ErrorCode::kNotFound, Concat(op.key.group ? "the group " : "the pod ",
                                             op.key.name.ToString(), " is not being reconciled"));
}

Status Engine::Handle(const op::Query& op) {
  using enum op::Topic;
  const Pod* pod = nullptr;
  if (op.pod && (op.what == kPod || op.what == kGroup || op.what == kFit)) {
    if (op.what == kGroup && op.pod->whole && op.pod->whole->membership.key.empty()) {
      return Refuse(ErrorCode::kNotFound, "is in no group", "pod");
    }
    const auto stored = Resolve(*op.pod);
    if (!stored) return std::unexpected(stored.error());
    pod = op.pod->BestKnown(*stored);
    if (pod == nullptr) return UnknownPod(op.pod->ref);
    Settle();
  }

  if (op.what == kPod && pod != nullptr) {
    output_.Reply(op.id, views().OfPod(*pod));
  } else if (op.what == kFit && pod != nullptr) {
    output_.Reply(op.id, views().FitOf(*pod, op.name));
  } else if (op.what == kGroup) {
    const GroupKey& key = pod != nullptr ? pod->membership.key : op.key;
    const Group* group = parts_.groups.FindGroup(key);
    if (key.empty()) return Refuse(ErrorCode::kNotFound, "is in no group", "pod");
    if (group == nullptr)
      return Refuse(ErrorCode::kNotFound,
                    Concat("the group ", key.DisplayName(), " has no members"));
    output_.Reply(op.id, views().OfGroupWithMembers(key, *group));
  } else if (op.what == kNode) {
    output_.Reply(op.id, views().OfNode(op.name));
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
