#include "engine/views.h"

#include <algorithm>
#include <ranges>

#include "engine/reporter.h"
#include "gangs/report.h"
#include "load/scoring.h"
#include "objects/pod_json.h"

namespace muster {
namespace {

using protocol::RawJson;

protocol::Amounts AmountsOf(const Resources& resources) {
  return {resources.cpu, resources.memory, resources.extended};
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
  const Minimum minimum = cluster_.groups.MinimumOf(key, group);
  protocol::GroupView view{.key = key, .counts = group.count};
  if (minimum.problem.empty()) view.min_count = minimum.count;

  const Gang& gang = cluster_.gangs.StateOf(key);
  const auto report = Describe(group, minimum, gang);
  if (!report) return view;
  view.held = std::ssize(gang.held);
  view.complete = report->ready;
  view.was_complete = gang.was_complete;
  view.reason = report->reason;
  view.message = report->message;
  if (gang.deadline != kNever) view.deadline = gang.deadline;
  view.backoff_until = gang.backoff_until;
  return view;
}

protocol::GroupView Views::OfGroupWithMembers(const GroupKey& key, const Group& group) const {
  const auto members = SortedMembers(cluster_, group);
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
  const auto* reservation = reservations_.FindReservation(pod.ref.uid);
  const PodStatus status = cluster_.calls.ExpectedStatus(pod, cluster_.now);
  return {.ns = pod.ref.name.ns,
          .name = pod.ref.name.name,
          .uid = pod.ref.uid,
          .phase = std::string(NameOf(pod.phase)),
          .stage = StageOf(pod),
          .node = pod.node,
          .assumed_node = pod.assumed_node,
          .scheduler_name = pod.scheduler_name,
          .priority = pod.priority,
          .requests = AmountsOf(pod.demand.requests),
          .group = pod.membership.key,
          .reservation = std::string(reservation != nullptr ? NameOf(reservation->step) : ""),
          .status = RawJson::Of([&](json::Writer& out) { WriteStatus(out, status); })};
}

protocol::NodeView Views::OfNode(const Symbol& name, const LoadTracker::Entry& entry) const {
  const NodeLoad& load = entry.load;
  protocol::NodeView view{.name = name,
                          .known = entry.node.has_value(),
                          .cordoned = entry.node && entry.node->cordoned,
                          .pods = entry.pods,
                          .capacity = AmountsOf(load.capacity),
                          .allocatable = AmountsOf(load.allocatable),
                          .requested = {static_cast<std::int64_t>(load.requested_cpu),
                                        static_cast<std::int64_t>(load.requested_memory),
                                        static_cast<std::int64_t>(load.requested_extended)}};
  if (load.sample) {
    view.sample = {FormatLoadAnnotation(*load.sample)};
    view.fresh = load.FreshSample(cluster_.now, cluster_.config.scoring.max_sample_age) != nullptr;
  }
  auto recent = SortedKeys(load.recent);
  std::ranges::sort(recent, {},
                    [&](const Symbol& uid) { return std::pair(Find(load.recent, uid)->at, uid); });
  for (const Symbol& uid : recent)
    view.recent.push_back({cluster_.pods.ByUid(uid)->ref, Find(load.recent, uid)->at});
  return view;
}

protocol::Stats Views::Stats() const {
  const CallCounters& counters = cluster_.calls.counters();
  const auto failing = [&](ApiResource resource) { return cluster_.sources[resource].failing; };
  protocol::Stats stats{
      .now = cluster_.now,
      .pods = cluster_.pods.size(),
      .nodes = cluster_.load.node_count(),
      .groups = std::ssize(cluster_.groups.groups()),
      .group_objects = cluster_.groups.object_count(),
      .pending_calls = cluster_.calls.pending(),
      .in_flight_calls = throttle_.in_flight(),
      .reservations = reservations_.size(),
      .reconcile_keys = cluster_.router.queue().size(),
      .expectations = cluster_.router.expectations().size(),
      .calls = counters.accepted,
      .results = counters.ended,
      .requests = throttle_.sent(),
      .retries = counters.retries,
      .ready = cluster_.Synced() && std::ranges::none_of(cluster_.config.sources, failing)};
  for (const auto& [name, entry] : cluster_.load.entries()) {
    stats.load_entries += std::ssize(entry.load.recent);
    stats.load_nodes += entry.load.recent.empty() ? 0 : 1;
  }
  for (const CallType type : AllOf<CallType>()) stats.pending[type] = cluster_.calls.pending(type);
  cluster_.sources.Each([&](ApiResource resource, const Source& source) {
    if (source.last_heard || source.failing)
      stats.sources.push_back({resource, source.listed, source.failing, source.last_heard});
  });
  return stats;
}

void Views::WriteList(json::Writer& out, const op::Query& query) const {
  if (query.what == op::Topic::kGroups) {
    WritePage(out, query, cluster_.groups.groups(),
              [&](const auto& entry) { return OfGroup(entry.first, entry.second); });
  } else if (query.what == op::Topic::kPods) {
    WritePage(out, query, SortedKeys(cluster_.pods.by_name()),
              [&](const ObjectName& name) { return OfPod(*cluster_.pods.ByName(name)); });
  } else if (query.what == op::Topic::kNodes) {
    WritePage(out, query, SortedKeys(cluster_.load.entries()),
              [&](const Symbol& name) { return OfNode(name, *cluster_.load.FindEntry(name)); });
  } else {
    WritePage(out, query, cluster_.calls.BusyPods(), [&](const Symbol& uid) {
      return RawJson::Of(
          [&](json::Writer& item) { WriteCalls(item, *cluster_.calls.FindCalls(uid)); });
    });
  }
}

protocol::Scores Views::Scores(const op::Score& request, const Demand& demand) const {
  protocol::Scores reply;
  reply.scores.reserve(request.nodes.size());
  if (request.explain) reply.explain.emplace();
  for (const Symbol& name : request.nodes) {
    const LoadTracker::Entry* entry = cluster_.load.FindEntry(name);
    const Score score =
        ScoreNode(cluster_.config.scoring, demand,
                  entry != nullptr && entry->node ? &entry->load : nullptr, cluster_.now);
    reply.scores.emplace_back(name, score.value);
    if (!reply.explain) continue;
    reply.explain->emplace_back(
        name, RawJson::Of([&](json::Writer& out) { WriteExplanation(out, score); }));
  }
  return reply;
}

}  // namespace muster
