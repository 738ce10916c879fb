// Kubernetes' own workloads.
#include "sim/cluster/share.h"
#include "sim/workloads/operators.h"

namespace muster::sim {
namespace {

using json::Reader;

// Reads what the three kinds with `replicas` share, and gives the other members to `on_member`.
PodSet ReadReplicated(const SpecContext& context,
                      const std::function<void(std::string_view)>& on_member) {
  Reader& in = context.in;
  PodSet set;
  in.Object([&](std::string_view key) {
    if (key == "template") ReadTemplate(in, set, context.findings);
    else if (key == "replicas") set.replicas = ReadReplicas(in);
    else if (key == "parallelism")
      in.Fail(Concat("a ", context.workload.kind, " counts its pods with replicas"));
    else on_member(key);
  });
  RequireTemplate(in, set);
  return set;
}

void MakeOne(Workload& workload, PodSet set, void (*give)(PodSet&, std::string_view name)) {
  workload.make = [set = std::move(set), give](const Workload& named) {
    Parts parts{{set}};
    give(parts.sets.front(), named.meta.name.name);
    return parts;
  };
}

void GiveToReplicaSet(PodSet& set, std::string_view name) {
  set.owner = {Symbol("apps/v1"), Symbol("ReplicaSet"), Symbol(name)};
  set.prefix = set.owner.name;
}

void GiveToDeployment(PodSet& set, std::string_view name) {
  GiveToReplicaSet(set, Concat(name, "-", set.revision));
  set.prefix = Symbol(name);
  set.Label(kTemplateHash, set.revision);
}

}  // namespace

void ReadJob(const SpecContext& context) {
  Reader ahead = context.in.Fork();
  ahead.Member("suspend", [&] { context.workload.is_suspended = ahead.Bool(); });
  context.workload.sources = {ApiResource::kJobs};
  MakeOne(context.workload, ReadJobSpec(context.in, context.findings), GiveToJob);
}

void ReadReplicaSet(const SpecContext& context) {
  MakeOne(context.workload, ReadReplicated(context, [](std::string_view /*key*/) {}),
          GiveToReplicaSet);
}

void ReadDeployment(const SpecContext& context) {
  Reader& in = context.in;
  Share surge;
  Share unavailable;
  bool recreates = false;
  bool paused = false;
  const auto read_limit = [&](std::string_view key) {
    if (key == "maxSurge") surge = ReadShare(in);
    else if (key == "maxUnavailable") unavailable = ReadShare(in);
  };
  const auto read_strategy = [&](std::string_view key) {
    if (key == "type") recreates = in.String() == "Recreate";
    else if (key == "rollingUpdate") in.Object(read_limit);
  };
  PodSet set = ReadReplicated(context, [&](std::string_view key) {
    if (key == "strategy") in.Object(read_strategy);
    else if (key == "paused") paused = in.Bool();
  });
  Rollout rollout{surge.Of(set.replicas, /*rounds_up=*/true),
                  unavailable.Of(set.replicas, /*rounds_up=*/false)};
  if (rollout.surge == 0) rollout.unavailable = std::max(rollout.unavailable, 1);
  if (!paused) set.rollout = recreates ? Rollout{0, set.replicas} : rollout;
  MakeOne(context.workload, std::move(set), GiveToDeployment);
}

void ReadStatefulSet(const SpecContext& context) {
  Reader& in = context.in;
  bool is_parallel = false;
  bool rolls = true;
  std::int32_t first_ordinal = 0;
  const auto read_limit = [&](std::string_view key) {
    if (key != "partition" || in.Int32(0) != 0)
      context.findings.NotModelled(Concat("spec.updateStrategy.rollingUpdate.", Shorten(key, 80)));
  };
  const auto read_strategy = [&](std::string_view key) {
    if (key == "type") rolls = in.String() != "OnDelete";
    else if (key == "rollingUpdate") in.Object(read_limit);
  };
  PodSet set = ReadReplicated(context, [&](std::string_view key) {
    if (key == "podManagementPolicy") is_parallel = in.String() == "Parallel";
    else if (key == "updateStrategy") in.Object(read_strategy);
    else if (key == "ordinals") in.Member("start", [&] { first_ordinal = ReadReplicas(in); });
    else if (key == "volumeClaimTemplates")
      context.findings.NotModelled("spec.volumeClaimTemplates");
  });
  set.first_slot = first_ordinal;
  if (!is_parallel) set.order = PodSet::Order::kOneByOne;
  if (rolls) set.rollout = Rollout{};
  MakeOne(context.workload, std::move(set), GiveToStatefulSet);
}

}  // namespace muster::sim
