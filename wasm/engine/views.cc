#include "engine/views.h"

#include <algorithm>
#include <ranges>

#include "engine/reporter.h"
#include "gangs/report.h"
#include "load/scoring.h"
#include "objects/pod_json.h"

namespace muster {
namespace {

void WriteResources(json::Writer& out, const Resources& resources) {
  out.Object([&] {
    out.Field("cpuMillis", resources.cpu);
    out.Field("memoryBytes", resources.memory);
    out.Field("extended", resources.extended);
  });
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

template <NamedEnum Enum>
void WriteCounts(json::Writer& out, auto&& count_of) {
  out.Object([&] {
    for (const Enum value : AllOf<Enum>()) out.Field(NameOf(value), count_of(value));
  });
}

}  // namespace

void Views::WriteGroup(const GroupKey& key, const Group& group, bool with_members) {
  const Minimum minimum = cluster_.groups.MinimumOf(key, group);
  const auto members = with_members ? SortedMembers(cluster_, group) : std::vector<const Pod*>();
  const auto write_members = [&](std::string_view set, auto&& belongs) {
    out_.Key(set).Array([&] {
      for (const Pod* pod : members) {
        if (!pod->finished() && belongs(*pod)) WritePodRef(out_, pod->ref);
      }
    });
  };
  out_.Object([&] {
    WriteGroupKey(out_.Key("key"), key);
    out_.Key("minCount").Raw(minimum.problem.empty() ? std::to_string(minimum.count) : "null");
    WriteCounts<Stage>(out_.Key("counts"), [&](Stage stage) { return group.count[stage]; });
    WriteGang(group, minimum, cluster_.gangs.StateOf(key));
    if (!with_members) return;
    write_members("unscheduled", [](const Pod& pod) { return pod.OccupiedNode().empty(); });
    write_members("assumed", [](const Pod& pod) { return !pod.assumed_node.empty(); });
    write_members("assigned", [](const Pod& pod) { return pod.bound(); });
  });
}

void Views::WriteGang(const Group& group, const Minimum& minimum, const Gang& gang) {
  const auto report = Describe(group, minimum, gang);
  if (!report) return;
  out_.Field("held", gang.held.size());
  out_.Field("complete", report->ready);
  out_.Field("wasComplete", gang.was_complete);
  out_.Field("reason", report->reason);
  out_.Field("message", report->message);
  if (gang.deadline != kNever) out_.Field("deadline", gang.deadline);
  if (gang.backoff_until != 0) out_.Field("backoffUntil", gang.backoff_until);
}

void Views::WritePod(const Pod& pod) {
  out_.Object([&] {
    out_.Field("namespace", pod.ref.name.ns);
    out_.Field("name", pod.ref.name.name);
    out_.Field("uid", pod.ref.uid);
    out_.Field("phase", pod.phase);
    out_.Field("stage", StageOf(pod));
    out_.FieldIfSet("node", pod.node);
    out_.FieldIfSet("assumedNode", pod.assumed_node);
    out_.FieldIfSet("schedulerName", pod.scheduler_name);
    out_.Field("priority", pod.priority);
    WriteResources(out_.Key("requests"), pod.demand.requests);
    if (!pod.membership.key.empty()) WriteGroupKey(out_.Key("group"), pod.membership.key);
    if (const auto* reservation = reservations_.FindReservation(pod.ref.uid))
      out_.Field("reservation", reservation->step);
    WriteStatus(out_.Key("status"), cluster_.calls.ExpectedStatus(pod, cluster_.now));
  });
}

void Views::WriteNode(const Symbol& name, const LoadTracker::Entry& entry) {
  const NodeLoad& load = entry.load;
  auto recent = SortedKeys(load.recent);
  std::ranges::sort(recent, {},
                    [&](const Symbol& uid) { return std::pair(Find(load.recent, uid)->at, uid); });
  out_.Object([&] {
    out_.Field("name", name);
    out_.Field("known", entry.node.has_value());
    out_.Field("cordoned", entry.node && entry.node->cordoned);
    out_.Field("pods", entry.pods);
    WriteResources(out_.Key("capacity"), load.capacity);
    WriteResources(out_.Key("allocatable"), load.allocatable);
    WriteResources(out_.Key("requested"), {static_cast<std::int64_t>(load.requested_cpu),
                                           static_cast<std::int64_t>(load.requested_memory),
                                           static_cast<std::int64_t>(load.requested_extended)});
    if (load.sample) {
      out_.Key("sample").Raw(FormatLoadAnnotation(*load.sample));
      out_.Field("fresh",
                 load.FreshSample(cluster_.now, cluster_.config.scoring.max_sample_age) != nullptr);
    }
    out_.Key("recent").Array([&] {
      for (const Symbol& uid : recent) {
        out_.Object([&] {
          WritePodRef(out_.Key("pod"), cluster_.pods.ByUid(uid)->ref);
          out_.Field("at", Find(load.recent, uid)->at);
        });
      }
    });
  });
}

void Views::WriteStats() {
  std::size_t load_entries = 0;
  std::size_t load_nodes = 0;
  for (const auto& [name, entry] : cluster_.load.entries()) {
    load_entries += entry.load.recent.size();
    load_nodes += entry.load.recent.empty() ? 0U : 1U;
  }
  out_.Object([&] {
    out_.Field("now", cluster_.now);
    out_.Field("pods", cluster_.pods.size());
    out_.Field("nodes", cluster_.load.node_count());
    out_.Field("groups", cluster_.groups.groups().size());
    out_.Field("groupObjects", cluster_.groups.object_count());
    out_.Field("loadEntries", load_entries);
    out_.Field("loadNodes", load_nodes);
    out_.Field("pendingCalls", cluster_.calls.pending());
    out_.Field("inFlightCalls", throttle_.in_flight());
    out_.Field("reservations", reservations_.size());
    out_.Field("reconcileKeys", cluster_.router.queue().size());
    out_.Field("expectations", cluster_.router.expectations().size());
    WriteCounters();
    WriteSources();
  });
}

void Views::WriteCounters() {
  const CallCounters& counters = cluster_.calls.counters();
  WriteCounts<CallType>(out_.Key("pending"),
                        [&](CallType type) { return cluster_.calls.pending(type); });
  WriteCounts<CallType>(out_.Key("calls"), [&](CallType type) { return counters.accepted[type]; });
  WriteCounts<Outcome>(out_.Key("results"),
                       [&](Outcome outcome) { return counters.ended[outcome]; });
  out_.Field("requests", throttle_.sent());
  out_.Field("retries", counters.retries);
}

void Views::WriteSources() {
  const auto failing = [&](ApiResource resource) { return cluster_.sources[resource].failing; };
  out_.Field("ready", cluster_.Synced() && std::ranges::none_of(cluster_.config.sources, failing));
  out_.Key("sources").Array([&] {
    for (const ApiResource resource : AllOf<ApiResource>()) {
      const Source& source = cluster_.sources[resource];
      if (!source.last_heard && !source.failing) continue;
      out_.Object([&] {
        out_.Field("resource", resource);
        out_.Field("listed", source.listed);
        out_.Field("failing", source.failing);
        out_.FieldIfSet("lastHeardAt", source.last_heard);
      });
    }
  });
}

void Views::WriteCalls(const PodCalls& calls) {
  const auto write_track = [&](CallType type, const auto& track) {
    const auto write_call = [&](const PodCalls::Call& call, std::string_view state) {
      out_.Object([&] {
        out_.Field("id", call.ticket.id);
        out_.Field("type", type);
        out_.Field("state", state);
        out_.Field("failures", call.retries.failures + call.retries.throttles);
      });
    };
    if (track.started)
      write_call(*track.started, calls.in_flight() == type ? "inFlight" : "retrying");
    if (track.waiting) write_call(*track.waiting, "waiting");
  };
  out_.Object([&] {
    WritePodRef(out_.Key("pod"), calls.ref());
    out_.Key("calls").Array([&] {
      write_track(CallType::kBinding, calls.bindings());
      write_track(CallType::kStatusPatch, calls.patches());
    });
  });
}

void Views::WritePage(const op::Query& query, const auto& all, auto&& write_item) {
  out_.Object([&] {
    out_.Field("total", all.size());
    out_.Key("items").Array([&] {
      for (const auto& item : all | std::views::drop(query.offset) | std::views::take(query.limit))
        write_item(item);
    });
  });
}

void Views::WriteList(const op::Query& query) {
  if (query.what == op::Topic::kGroups) {
    WritePage(query, cluster_.groups.groups(),
              [&](const auto& entry) { WriteGroup(entry.first, entry.second, false); });
  } else if (query.what == op::Topic::kPods) {
    WritePage(query, SortedKeys(cluster_.pods.by_name()),
              [&](const ObjectName& name) { WritePod(*cluster_.pods.ByName(name)); });
  } else if (query.what == op::Topic::kNodes) {
    WritePage(query, SortedKeys(cluster_.load.entries()),
              [&](const Symbol& name) { WriteNode(name, *cluster_.load.FindEntry(name)); });
  } else {
    WritePage(query, cluster_.calls.BusyPods(),
              [&](const Symbol& uid) { WriteCalls(*cluster_.calls.FindCalls(uid)); });
  }
}

void Views::WriteScores(const op::Score& request, const Demand& demand) {
  const auto score = [&](const Symbol& name) {
    const LoadTracker::Entry* entry = cluster_.load.FindEntry(name);
    return ScoreNode(cluster_.config.scoring, demand,
                     entry != nullptr && entry->node ? &entry->load : nullptr, cluster_.now);
  };
  out_.Object([&] {
    out_.Key("scores").Object([&] {
      for (const Symbol& name : request.nodes) out_.Field(name, score(name).value);
    });
    if (!request.explain) return;
    out_.Key("explain").Object([&] {
      for (const Symbol& name : request.nodes) WriteExplanation(out_.Key(name), score(name));
    });
  });
}

}  // namespace muster
