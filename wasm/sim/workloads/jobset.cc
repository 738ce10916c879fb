// JobSet: an indexed Job for each replica of each of its replicated jobs.
#include "kube/fields.h"
#include "sim/workloads/operators.h"

namespace muster::sim {
namespace {

using json::Reader;

constexpr std::string_view kExclusive = "alpha.jobset.sigs.k8s.io/exclusive-topology";
constexpr std::string_view kByNodeSelector = "alpha.jobset.sigs.k8s.io/node-selector";

struct ReplicatedJob {
  Symbol name;
  std::int32_t replicas = 1;
  Metadata meta;  // Of its Jobs.
  PodSet job;

  [[nodiscard]] Prerequisite AsPrerequisite(bool succeeded) const {
    const std::int64_t pods = succeeded ? job.completions.value_or(job.replicas) : job.AtOnce();
    return {name, pods * replicas, succeeded};
  }
};

Prerequisite ReadDependency(Reader& in, const std::vector<ReplicatedJob>& earlier) {
  Symbol name;
  std::string_view status;
  in.Object([&](std::string_view key) {
    if (key == "name") name = ReadName(in);
    else if (key == "status") status = in.String();
  });
  if (status != "Ready" && status != "Complete") in.Fail("must be Ready or Complete", "status");
  const auto other = std::ranges::find(earlier, name, &ReplicatedJob::name);
  if (other != earlier.end()) return other->AsPrerequisite(status == "Complete");
  in.Fail("is not that of an earlier replicated job", "name");
  return {};
}

ReplicatedJob ReadReplicatedJob(Reader& in, const std::vector<ReplicatedJob>& earlier,
                                Findings& findings) {
  ReplicatedJob replicated;
  std::vector<Prerequisite> after;
  const auto read_template = [&](std::string_view key) {
    if (key == "metadata") replicated.meta = ReadMetadata(in, findings);
    else if (key == "spec") replicated.job = ReadJobSpec(in, findings, /*is_indexed=*/true);
  };
  in.Object([&](std::string_view key) {
    if (key == "name") replicated.name = ReadName(in);
    else if (key == "replicas") replicated.replicas = ReadReplicas(in);
    else if (key == "template") in.Object(read_template);
    else if (key == "dependsOn") in.Array([&] { after.push_back(ReadDependency(in, earlier)); });
    else if (key != "groupName") in.FailUnknownField();
  });
  in.Require(!replicated.name.empty(), "name");
  RequireTemplate(in, replicated.job, "template.spec.template.spec");
  replicated.job.stage = replicated.name;
  replicated.job.after = std::move(after);
  return replicated;
}

// The operator gives each pod these as labels and as annotations.
void Identify(PodSet& set, std::string_view key, const auto& value) {
  const std::string full_key = Concat("jobset.sigs.k8s.io/", key);
  set.Label(full_key, Concat(value));
  set.Annotate(full_key, Concat(value));
}

// The other pods of a Job are admitted once the first is bound, and sent to its domain.
void PlaceExclusively(PodSet& set, const Labels& annotations, Parts& parts) {
  const Symbol level = annotations.Get(kExclusive);
  if (level.empty()) return;
  set.Annotate(kExclusive, level);
  if (annotations.Find(kByNodeSelector) == nullptr) set.order = PodSet::Order::kFirstAlone;
  parts.remarks = {
      "keeping each Job to a domain of its own, for exclusive-topology, is not modelled"};
}

Result<Parts> MakeJobSetParts(const std::vector<ReplicatedJob>& jobs, const Workload& workload) {
  std::int64_t all_replicas = 0;
  for (const ReplicatedJob& replicated : jobs) all_replicas += replicated.replicas;
  if (const Status fits = CheckSize(all_replicas); !fits) return std::unexpected(fits.error());

  const ObjectName& name = workload.meta.name;
  Parts parts;
  for (const ReplicatedJob& replicated : jobs) {
    for (std::int32_t index = 0; index < replicated.replicas; ++index) {
      PodSet set = replicated.job;
      GiveToJob(set, Concat(name.name, "-", replicated.name, "-", index));
      Identify(set, "jobset-name", name.name);
      Identify(set, "jobset-uid", workload.meta.uid);
      Identify(set, "restart-attempt", 0);
      Identify(set, "replicatedjob-name", replicated.name);
      Identify(set, "replicatedjob-replicas", replicated.replicas);
      Identify(set, "global-replicas", all_replicas);
      Identify(set, "job-index", index);
      Identify(set, "job-global-index", parts.sets.size());
      Identify(set, "job-key", HashText(Concat(name.ns, "/", set.owner.name)));
      PlaceExclusively(set, workload.meta.annotations, parts);
      PlaceExclusively(set, replicated.meta.annotations, parts);
      parts.sets.push_back(std::move(set));
    }
  }
  return parts;
}

}  // namespace

void ReadJobSet(const SpecContext& context) {
  Reader& in = context.in;
  std::vector<ReplicatedJob> jobs;
  bool in_order = false;
  in.Object([&](std::string_view key) {
    if (key == "replicatedJobs")
      in.Array([&] { jobs.push_back(ReadReplicatedJob(in, jobs, context.findings)); });
    else if (key == "startupPolicy")
      in.Member("startupPolicyOrder", [&] { in_order = in.String() == "InOrder"; });
    else if (key == "suspend") context.workload.is_suspended = in.Bool();
    else if (key == "volumeClaimPolicies") context.findings.NotModelled("spec.volumeClaimPolicies");
  });
  in.Require(!jobs.empty(), "replicatedJobs");
  for (std::size_t i = 1; in_order && i < jobs.size(); ++i) {
    // One without pods must not let the next one past those before it.
    if (jobs[i - 1].AsPrerequisite(false).pods == 0) jobs[i].job.after = jobs[i - 1].job.after;
    else jobs[i].job.after = {jobs[i - 1].AsPrerequisite(/*succeeded=*/false)};
  }
  context.workload.sources = {ApiResource::kJobs};
  context.workload.make = std::bind_front(MakeJobSetParts, std::move(jobs));
}

}  // namespace muster::sim
