// LeaderWorkerSet: one StatefulSet has all the leaders, and each leader another for its workers.
#include "sim/workloads/operators.h"

namespace muster::sim {
namespace {

using json::Reader;

std::string Key(std::string_view name) { return Concat("leaderworkerset.sigs.k8s.io/", name); }

struct LeaderWorkerSpec {
  std::int32_t groups = 1;
  std::int32_t size = 1;
  PodSet leader;
  PodSet workers;
  bool awaits_leader = false;
  bool restarts_groups = true;
};

void ReadGroupTemplate(Reader& in, LeaderWorkerSpec& spec, Findings& findings) {
  in.Object([&](std::string_view key) {
    if (key == "size") spec.size = in.Int32(1, kMostPods);
    else if (key == "leaderTemplate") ReadTemplate(in, spec.leader, findings);
    else if (key == "workerTemplate") ReadTemplate(in, spec.workers, findings);
    else if (key == "restartPolicy")
      spec.restarts_groups = in.String().starts_with("RecreateGroup");
    else if (key == "subGroupPolicy" || key == "volumeClaimTemplates")
      findings.NotModelled(Concat("spec.leaderWorkerTemplate.", key));
  });
  if (spec.leader.pattern.spec == nullptr) spec.leader = spec.workers;
}

PodSet SetOf(PodSet set, const LeaderWorkerSpec& spec, const Workload& workload,
             std::int32_t group) {
  const ObjectName& name = workload.meta.name;
  const std::string leader = Concat(name.name, "-", group);
  set.Label(Key("name"), name.name);
  set.SelectBy(Key("group-index"), Concat(group));
  set.Label(Key("group-key"), HashText(Concat(name.ns, "/", leader)));
  set.Label(Key("template-revision-hash"),
            HashText(Concat(spec.leader.revision, spec.workers.revision)));
  set.Annotate(Key("size"), Concat(spec.size));
  if (spec.restarts_groups) set.shares_fate = Symbol(leader);
  return set;
}

Result<Parts> MakeLeaderWorkerParts(const LeaderWorkerSpec& spec, const Workload& workload) {
  if (const Status fits = CheckSize(std::int64_t{spec.groups} * spec.size); !fits)
    return std::unexpected(fits.error());
  Parts parts;
  const bool is_exclusive = workload.meta.annotations.Find(Key("exclusive-topology")) != nullptr;
  if (is_exclusive)
    parts.remarks = {
        "keeping each group to a domain of its own, for exclusive-topology, is not modelled"};
  for (std::int32_t group = 0; group < spec.groups; ++group) {
    const Symbol leaders_name(Concat(workload.meta.name.name, "-", group));
    PodSet leader = SetOf(spec.leader, spec, workload, group);
    GiveToStatefulSet(leader, workload.meta.name.name);
    leader.first_slot = group;
    leader.stage = leaders_name;
    leader.Label(Key("worker-index"), "0");
    parts.sets.push_back(std::move(leader));

    PodSet workers = SetOf(spec.workers, spec, workload, group);
    GiveToStatefulSet(workers, leaders_name);
    workers.first_slot = 1;
    workers.replicas = spec.size - 1;
    workers.Annotate(Key("leader-name"), leaders_name);
    workers.mark = [mark = workers.mark](Metadata& meta, std::int32_t slot) {
      mark(meta, slot);
      meta.labels.Set(Symbol(Key("worker-index")), Symbol(Concat(slot)));
    };
    if (spec.awaits_leader || is_exclusive) workers.after = {{leaders_name, 1}};
    parts.sets.push_back(std::move(workers));
  }
  return parts;
}

}  // namespace

void ReadLeaderWorkerSet(const SpecContext& context) {
  Reader& in = context.in;
  LeaderWorkerSpec spec;
  in.Object([&](std::string_view key) {
    if (key == "replicas") spec.groups = ReadReplicas(in);
    else if (key == "leaderWorkerTemplate") ReadGroupTemplate(in, spec, context.findings);
    else if (key == "startupPolicy") spec.awaits_leader = in.String() == "LeaderReady";
  });
  RequireTemplate(in, spec.workers, "leaderWorkerTemplate.workerTemplate.spec");
  context.workload.make = std::bind_front(MakeLeaderWorkerParts, std::move(spec));
}

}  // namespace muster::sim
