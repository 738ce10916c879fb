// KubeRay's RayCluster, and the RayJob and the RayService that each make one.
#include <limits>

#include "kube/fields.h"
#include "sim/workloads/json_merge.h"
#include "sim/workloads/operators.h"

namespace muster::sim {
namespace {

using json::Reader;

// What the operator gives the containers that it adds.
constexpr std::string_view kAutoscalerResources = R"({"requests":{"cpu":"500m","memory":"512Mi"}})";
constexpr std::string_view kSubmitter =
    R"({"name":"ray-job-submitter","resources":{"requests":{"cpu":"500m","memory":"200Mi"},)"
    R"("limits":{"cpu":"1","memory":"1Gi"}}})";

struct Group {
  Symbol name;
  std::int32_t replicas = 0;
  std::int32_t hosts = 1;  // Of each replica.
  PodSet pods;
};

struct Cluster {
  std::string head_template;
  std::vector<std::string> sidecars;  // Of the head.
  std::vector<Group> groups;
};

Group ReadGroup(Reader& in, Findings& findings) {
  Group group;
  std::int32_t least = 0;
  std::int32_t most = std::numeric_limits<std::int32_t>::max();
  bool suspended = false;
  in.Object([&](std::string_view key) {
    if (key == "groupName") group.name = ReadIdentifier(in);
    else if (key == "replicas") group.replicas = ReadReplicas(in);
    else if (key == "minReplicas") least = ReadReplicas(in);
    else if (key == "maxReplicas") most = in.Int32(0);
    else if (key == "numOfHosts") group.hosts = in.Int32(1, kMostPods);
    else if (key == "suspend") suspended = in.Bool();
    else if (key == "template") ReadTemplate(in, group.pods, findings);
  });
  in.Require(!group.name.empty(), "groupName");
  RequireTemplate(in, group.pods);
  group.replicas = suspended ? 0 : std::max(least, std::min(group.replicas, most));
  return group;
}

Cluster ReadClusterSpec(Reader& in, Workload& workload, Findings& findings) {
  Cluster cluster;
  PodSet head;
  bool autoscales = false;
  std::string_view resources = kAutoscalerResources;
  const auto read_head = [&] {
    cluster.head_template = in.Fork().Skip();
    ReadTemplate(in, head, findings);
  };
  in.Object([&](std::string_view key) {
    if (key == "headGroupSpec") in.Member("template", read_head);
    else if (key == "workerGroupSpecs")
      in.Array([&] { cluster.groups.push_back(ReadGroup(in, findings)); });
    else if (key == "enableInTreeAutoscaling") autoscales = in.Bool();
    else if (key == "autoscalerOptions") in.Member("resources", [&] { resources = in.Skip(); });
    else if (key == "suspend") workload.is_suspended = in.Bool();
  });
  RequireTemplate(in, head, "headGroupSpec.template.spec");
  if (!autoscales) return cluster;
  cluster.sidecars.push_back(Concat(R"({"name":"autoscaler","resources":)", resources, "}"));
  findings.NotModelled("the scaling of a Ray cluster by its autoscaler");
  return cluster;
}

void Join(PodSet& set, const Symbol& cluster, std::string_view type, std::string_view group) {
  set.owner = {Symbol("ray.io/v1"), Symbol("RayCluster"), cluster};
  set.stage = cluster;
  set.Label("ray.io/is-ray-node", "yes");
  set.Label("ray.io/cluster", cluster);
  set.Label("ray.io/identifier", Concat(cluster, "-", type));
  set.SelectBy("ray.io/node-type", type);
  set.SelectBy("ray.io/group", group);
}

Result<Parts> MakeCluster(const Cluster& cluster, const Symbol& name) {
  std::string sidecars;
  for (const std::string& each : cluster.sidecars)
    sidecars += Concat(sidecars.empty() ? "" : ",", each);
  auto head =
      SetFromTemplate(cluster.head_template, Concat(R"({"spec":{"containers":[)", sidecars, "]}}"));
  if (!head) return std::unexpected(head.error());
  Join(*head, name, "head", "headgroup");
  head->prefix = Symbol(Concat(name, "-head"));

  Parts parts{{std::move(*head)}};
  for (const auto& [group, replicas, hosts, pods] : cluster.groups) {
    if (const Status fits = CheckSize(std::int64_t{replicas} * hosts); !fits)
      return std::unexpected(fits.error());
    PodSet& set = parts.sets.emplace_back(pods);
    Join(set, name, "worker", group);
    set.prefix = Symbol(LowerCase(Concat(name, "-", group, "-worker")));
    set.replicas = replicas * hosts;
    set.mark = [hosts](Metadata& meta, std::int32_t slot) {
      meta.labels.Set(Symbol("ray.io/worker-group-replica-index"), Symbol(Concat(slot / hosts)));
      if (hosts > 1)
        meta.labels.Set(Symbol("ray.io/replica-host-index"), Symbol(Concat(slot % hosts)));
    };
  }
  return parts;
}

Symbol NameOfClusterFor(const Workload& workload) {
  const Symbol& name = workload.meta.name.name;
  return Symbol(Concat(name, "-", HashText(name).substr(0, 5)));
}

// The submitter is created once all pods of the cluster run.
Result<Parts> MakeJob(const std::optional<Cluster>& cluster, std::optional<PodSet> submitter,
                      const Workload& job) {
  auto parts = cluster ? MakeCluster(*cluster, NameOfClusterFor(job)) : Parts{};
  if (!parts || !submitter) return parts;
  std::int64_t pods = 0;
  for (const PodSet& set : parts->sets) pods += set.replicas;
  GiveToJob(*submitter, job.meta.name.name);
  submitter->after = {{NameOfClusterFor(job), pods}};
  parts->sets.push_back(std::move(*submitter));
  return parts;
}

}  // namespace

void ReadRayCluster(const SpecContext& context) {
  const Cluster cluster = ReadClusterSpec(context.in, context.workload, context.findings);
  context.workload.make = [cluster](const Workload& named) {
    return MakeCluster(cluster, named.meta.name.name);
  };
}

void ReadRayService(const SpecContext& context) {
  const auto& [in, service, findings, runtimes] = context;
  std::optional<Cluster> cluster;
  in.Member("rayClusterConfig", [&] { cluster = ReadClusterSpec(in, service, findings); });
  in.Require(cluster.has_value(), "rayClusterConfig");
  service.make = std::bind_front(MakeJob, std::move(cluster), std::nullopt);
}

void ReadRayJob(const SpecContext& context) {
  const auto& [in, job, findings, runtimes] = context;
  std::optional<Cluster> cluster;
  bool selects_cluster = false;
  std::string_view mode = "K8sJobMode";
  PodSet submitter = *SetFromTemplate(
      "{}",
      Concat(R"({"spec":{"schedulerName":"default-scheduler","containers":[)", kSubmitter, "]}}"));
  in.Object([&](std::string_view key) {
    if (key == "rayClusterSpec") cluster = ReadClusterSpec(in, job, findings);
    else if (key == "clusterSelector") selects_cluster = !ReadLabels(in).empty();
    else if (key == "submissionMode") mode = in.String();
    else if (key == "submitterPodTemplate") ReadTemplate(in, submitter = {}, findings);
    else if (key == "suspend") job.is_suspended = in.Bool();
  });
  in.Require(cluster || selects_cluster, "rayClusterSpec");
  RequireTemplate(in, submitter, "submitterPodTemplate.spec");
  if (selects_cluster) cluster.reset();
  if (cluster && mode == "SidecarMode") cluster->sidecars.emplace_back(kSubmitter);
  job.sources = {ApiResource::kJobs};
  job.make = std::bind_front(MakeJob, std::move(cluster),
                             mode == "K8sJobMode" ? std::optional(submitter) : std::nullopt);
}

}  // namespace muster::sim
