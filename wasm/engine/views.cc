#include "engine/views.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "base/check.h"
#include "cache/fit.h"
#include "gangs/report.h"
#include "load/scoring.h"
#include "objects/pod_json.h"

namespace muster {
namespace {

using protocol::RawJson;

protocol::Amounts AmountsOf(const ResourceList& list) {
  return {list.cpu(), list.memory(), list.Extended()};
}

void WriteTerms(json::Writer& out, std::string_view resource, const std::optional<Terms>& terms) {
  if (!terms) return;
  out.Key(resource).Object([&] {
    out.Field("capacity", terms->capacity);
    out.Field("base", terms->base);
    out.Field("deviation", terms->deviation);
    out.Field("recent", terms->recent);
    out.Field("pod", terms->pod);
    out.Field("percent", terms->percent);
    out.Field("score", terms->score);
  });
}

std::string_view Explanation(Basis basis) {
  switch (basis) {
    case Basis::kSample: return "measured load, plus recent pods";
    case Basis::kNoSample: return "no usable sample, so the score falls back to requests";
    case Basis::kStaleSample: return "the sample is too old, so the score falls back to requests";
    case Basis::kNeutral: return "the pod asks for an extended resource, so all nodes score alike";
    case Basis::kUnknownNode: return "the node is not known";
  }
  std::unreachable();
}

void WriteExplanation(json::Writer& out, const Score& score) {
  out.Object([&] {
    out.Field("basis", score.basis);
    out.Field("message", Explanation(score.basis));
    out.Field("recentPods", score.recent_pods);
    WriteTerms(out, "cpu", score.cpu);
    WriteTerms(out, "memory", score.memory);
  });
}

void WriteCalls(json::Writer& out, const PodCalls& calls) {
  const auto write_track = [&](CallType type, const auto& track) {
    const auto write_call = [&](const PodCalls::Call& call, std::string_view state) {
      out.Object([&] {
        out.Field("id", call.ticket.id);
        out.Field("type", type);
        out.Field("state", state);
        out.Field("failures", call.retries.failures + call.retries.throttles);
      });
    };
    if (track.started)
      write_call(*track.started, calls.in_flight() == type ? "inFlight" : "retrying");
    if (track.waiting) write_call(*track.waiting, "waiting");
  };
  out.Object([&] {
    protocol::Write(out.Key("pod"), calls.ref());
    out.Key("calls").Array([&] {
      write_track(CallType::kBinding, calls.bindings());
      write_track(CallType::kStatusPatch, calls.patches());
    });
  });
}

void WritePage(json::Writer& out, const op::Query& query, const auto& all, auto&& view_of) {
  protocol::Page<decltype(view_of(*all.begin()))> page{.total = std::ssize(all)};
  for (const auto& item : all | std::views::drop(query.offset) | std::views::take(query.limit))
    page.items.push_back(view_of(item));
  protocol::Write(out, page);
}

}  // namespace

protocol::GroupView Views::OfGroup(const GroupKey& key, const Group& group) const {
  const Minimum minimum = parts_.groups.MinimumOf(key, group);
  protocol::GroupView view{.key = key, .counts = group.count};
  if (minimum.problem.empty()) view.min_count = minimum.count;

  const Gang& gang = parts_.gangs.StateOf(key);
  const auto report = parts_.gangs.ReportOn(key, Figures::kLatest);
  if (!report) return view;
  view.held = std::ssize(gang.held);
  view.complete = report->ready;
  view.was_complete = gang.was_complete;
  view.reason = report->reason;
  view.message = report->message;
  if (gang.deadline != kNever) view.deadline = gang.deadline;
  view.backoff_until = gang.backoff_until;
  if (parts_.config.gangs.planning) view.state = NameOf(gang.state);
  return view;
}

protocol::GroupView Views::OfGroupWithMembers(const GroupKey& key, const Group& group) const {
  const auto members = parts_.groups.MembersOf(group);
  const auto those = [&](auto&& belongs) {
    std::vector<PodRef> refs;
    for (const Pod* pod : members) {
      if (!pod->finished() && belongs(*pod)) refs.push_back(pod->ref);
    }
    return refs;
  };
  protocol::GroupView view = OfGroup(key, group);
  view.unscheduled = those([](const Pod& pod) { return pod.OccupiedNode().empty(); });
  view.assumed = those([](const Pod& pod) { return !pod.assumed_node.empty(); });
  view.assigned = those([](const Pod& pod) { return pod.bound(); });
  return view;
}

protocol::PodView Views::OfPod(const Pod& pod) const {
  const auto* bind_call = bind_calls_.FindCall(pod.ref.uid);
  const PodStatus status = parts_.calls.ExpectedStatus(pod, parts_.now);
  const bool runs = parts_.config.gangs.planning && pod.bound();
  const Millis run_time = runs ? parts_.groups.RunTimeOf(pod) : 0;
  return {.ns = pod.ref.name.ns,
          .name = pod.ref.name.name,
          .uid = pod.ref.uid,
          .phase = std::string(NameOf(pod.phase)),
          .stage = StageOf(pod),
          .node = pod.node,
          .assumed_node = pod.assumed_node,
          .planned_node = parts_.gangs.claims().NodeOf(pod.ref.uid),
          .scheduler_name = pod.scheduler_name,
          .priority = pod.priority,
          .requests = AmountsOf(pod.demand().requests),
          .group = pod.membership.key,
          .reservation = std::string(bind_call != nullptr ? NameOf(bind_call->step) : ""),
          .status = RawJson::Of([&](json::Writer& out) { WriteStatus(out, status); }),
          .queue = parts_.gangs.lineup().accounts().QueueOf(pod.ref.uid),
          .started = runs ? pod.Started() : 0,
          .expected_end = run_time > 0 ? pod.Started() + run_time : 0,
          .backfilled = runs && parts_.gangs.lineup().journal().WasBackfilled(pod.ref.uid),
          .created = pod.created};
}

protocol::NodeView Views::OfNode(const Symbol& name) const {
  protocol::NodeView view{.name = name};
  const NodeInfo* info = parts_.cache.FindNodeInfo(name);
  if (info != nullptr) {
    view.pods = info->placed.pods;
    view.requested = AmountsOf(info->placed.requests);
  }
  if (info != nullptr && info->node) {
    view.known = true;
    view.cordoned = info->node->cordoned;
    view.capacity = AmountsOf(info->node->capacity);
    view.allocatable = AmountsOf(info->node->allocatable);
    if (parts_.config.gangs.planning) {
      for (const Symbol& level : parts_.gangs.planner().LayoutFor({}, {}).keys()) {
        if (const Symbol* domain = info->node->labels.Find(level))
          view.topology.emplace_back(level, *domain);
      }
    }
  }
  const NodeLoad& load = parts_.load.LoadOf(name);
  if (load.sample) {
    view.sample = {FormatLoadAnnotation(*load.sample)};
    view.fresh = load.FreshSample(parts_.now, parts_.config.scoring.max_sample_age) != nullptr;
  }
  auto recent = SortedKeys(load.recent);
  std::ranges::sort(recent, {},
                    [&](const Symbol& uid) { return std::pair(Find(load.recent, uid)->at, uid); });
  for (const Symbol& uid : recent)
    view.recent.push_back({Checked(parts_.cache.FindPod(uid)).ref, Find(load.recent, uid)->at});
  return view;
}

protocol::Fit Views::FitOf(const Pod& pod, const Symbol& node) const {
  const NodeInfo* info = parts_.cache.FindNodeInfo(node);
  const auto misfit = WhyNotFit(pod.shape, info);
  protocol::Fit fit{.fits = !misfit};
  if (misfit) std::tie(fit.cause, fit.subject) = std::pair(NameOf(misfit->cause), misfit->subject);
  pod.demand().requests.Each([&](std::string_view resource, Amount amount) {
    fit.requests.emplace_back(Symbol(resource), amount);
  });
  if (info == nullptr || !info->node) return fit;
  info->node->allocatable.Each([&](std::string_view resource, Amount /*all*/) {
    fit.left.emplace_back(Symbol(resource), info->Left(resource));
  });
  return fit;
}

protocol::Stats Views::Stats() const {
  const CallCounters& counters = parts_.calls.counters();
  protocol::Stats stats{.now = parts_.now,
                        .pods = std::ssize(parts_.cache.pods()),
                        .nodes = parts_.cache.node_count(),
                        .groups = std::ssize(parts_.groups.groups()),
                        .group_objects = parts_.cache.group_object_count(),
                        .pending_calls = parts_.calls.pending(),
                        .in_flight_calls = throttle_.in_flight(),
                        .reservations = bind_calls_.OfHost(),
                        .reconcile_keys = parts_.router.queue().size(),
                        .expectations = parts_.router.expectations().size(),
                        .calls = counters.accepted,
                        .results = counters.ended,
                        .requests = throttle_.sent(),
                        .retries = counters.retries,
                        .ready = parts_.Ready()};
  for (const auto& [name, entry] : parts_.load.entries()) {
    stats.load_entries += std::ssize(entry.load.recent);
    stats.load_nodes += entry.load.recent.empty() ? 0 : 1;
  }
  for (const CallType type : AllOf<CallType>()) stats.pending[type] = parts_.calls.pending(type);
  parts_.cursors.Each([&](ApiResource resource, const WatchCursor& cursor) {
    if (cursor.last_heard || cursor.failing)
      stats.sources.push_back({resource, cursor.listed, cursor.failing, cursor.last_heard});
  });
  return stats;
}

void Views::WriteList(json::Writer& out, const op::Query& query) const {
  if (query.what == op::Topic::kGroups) {
    WritePage(out, query, parts_.groups.groups(),
              [&](const auto& entry) { return OfGroup(entry.first, entry.second); });
  } else if (query.what == op::Topic::kPods) {
    WritePage(out, query, SortedKeys(parts_.cache.pods()),
              [&](const ObjectName& name) { return OfPod(*parts_.cache.FindPod(name)); });
  } else if (query.what == op::Topic::kNodes) {
    std::set<Symbol> names;
    for (const auto& [name, info] : parts_.cache.nodes()) names.insert(name);
    for (const auto& [name, entry] : parts_.load.entries()) names.insert(name);
    WritePage(out, query, names, [&](const Symbol& name) { return OfNode(name); });
  } else if (query.what == op::Topic::kQueue) {
    WritePage(out, query, WaitingJobs(), [](const auto& job) { return job; });
  } else if (query.what == op::Topic::kQueues) {
    WritePage(out, query, Queues(), [](const auto& queue) { return queue; });
  } else {
    WritePage(out, query, parts_.calls.BusyPods(), [&](const Symbol& uid) {
      return RawJson::Of(
          [&](json::Writer& item) { WriteCalls(item, *parts_.calls.FindCalls(uid)); });
    });
  }
}

protocol::Scores Views::Scores(const op::Score& request, const Demand& demand) const {
  protocol::Scores reply;
  reply.scores.reserve(request.nodes.size());
  if (request.explain) reply.explain.emplace();
  for (const Symbol& name : request.nodes) {
    const Score score = parts_.load.ScoreFor(demand, name, parts_.now);
    reply.scores.emplace_back(name, request.rank ? score.rank : score.value);
    if (!reply.explain) continue;
    reply.explain->emplace_back(
        name, RawJson::Of([&](json::Writer& out) { WriteExplanation(out, score); }));
  }
  return reply;
}

}  // namespace muster
