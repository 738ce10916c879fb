#include "cluster/operators.h"

#include <boost/algorithm/string/case_conv.hpp>
#include <string>

#include "base/text.h"

namespace muster::test {
namespace {

std::string NameIn(const Json& object) { return object.at("metadata").at("name"); }
std::string UidOf(const Json& object) { return "uid-" + NameIn(object); }

Json Owned(Json object, const std::string& name, const Json& owner, const Json& labels) {
  object["metadata"]["name"] = name;
  object["metadata"]["labels"].update(labels);
  object["metadata"]["ownerReferences"] = Json::array({{{"apiVersion", owner.at("apiVersion")},
                                                        {"kind", owner.at("kind")},
                                                        {"name", NameIn(owner)},
                                                        {"uid", UidOf(owner)},
                                                        {"controller", true}}});
  return object;
}

// JobSet labels each Job and its pod template alike.
std::vector<Json> JobsOfJobSet(const Json& set) {
  std::vector<Json> jobs;
  for (const Json& replicated : set.at("spec").at("replicatedJobs")) {
    const std::string part = replicated.at("name");
    for (int i = 0; i < replicated.at("replicas"); ++i) {
      const Json labels = {{"jobset.sigs.k8s.io/jobset-name", NameIn(set)},
                           {"jobset.sigs.k8s.io/jobset-uid", UidOf(set)},
                           {"jobset.sigs.k8s.io/replicatedjob-name", part},
                           {"jobset.sigs.k8s.io/job-index", Concat(i)}};
      Json job =
          Owned(replicated.at("template"), Concat(NameIn(set), "-", part, "-", i), set, labels);
      job["kind"] = "Job";
      job["spec"]["completionMode"] = "Indexed";
      job["spec"]["template"]["metadata"]["labels"].update(labels);
      jobs.push_back(job);
    }
  }
  return jobs;
}

std::vector<Json> PodsOfPyTorchJob(const Json& job) {
  std::vector<Json> pods;
  for (const auto& [key, replica] : job.at("spec").at("pytorchReplicaSpecs").items()) {
    const std::string type = boost::to_lower_copy(key);
    for (int i = 0; i < replica.at("replicas"); ++i) {
      pods.push_back(Owned(replica.at("template"), Concat(NameIn(job), "-", type, "-", i), job,
                           {{"training.kubeflow.org/job-name", NameIn(job)},
                            {"training.kubeflow.org/operator-name", "pytorchjob-controller"},
                            {"training.kubeflow.org/replica-type", type},
                            {"training.kubeflow.org/replica-index", Concat(i)}}));
    }
  }
  return pods;
}

// One StatefulSet has all the leaders, and each leader has another for its workers.
std::vector<Json> PodsOfLeaderWorkerSet(const Json& set) {
  const auto stateful_set = [](const std::string& name) {
    return Json{{"apiVersion", "apps/v1"}, {"kind", "StatefulSet"}, {"metadata", {{"name", name}}}};
  };
  const Json& group = set.at("spec").at("leaderWorkerTemplate");
  std::vector<Json> pods;
  for (int replica = 0; replica < set.at("spec").at("replicas"); ++replica) {
    const std::string leader = Concat(NameIn(set), "-", replica);
    for (int i = 0; i < group.at("size"); ++i) {
      const Json labels = {{"leaderworkerset.sigs.k8s.io/name", NameIn(set)},
                           {"leaderworkerset.sigs.k8s.io/group-key", "hash-of-" + leader},
                           {"leaderworkerset.sigs.k8s.io/group-index", Concat(replica)},
                           {"leaderworkerset.sigs.k8s.io/worker-index", Concat(i)}};
      pods.push_back(
          i == 0 ? Owned(group.at("leaderTemplate"), leader, stateful_set(NameIn(set)), labels)
                 : Owned(group.at("workerTemplate"), Concat(leader, "-", i), stateful_set(leader),
                         labels));
    }
  }
  return pods;
}

std::vector<Json> PodsOfRayCluster(const Json& cluster) {
  std::vector<Json> pods;
  const auto add = [&](const Json& group, const std::string& type) {
    const Json labels = {{"ray.io/cluster", NameIn(cluster)},
                         {"ray.io/node-type", type},
                         {"ray.io/group", group.value("groupName", "headgroup")}};
    pods.push_back(Owned(group.at("template"), Concat(NameIn(cluster), "-", type, "-", pods.size()),
                         cluster, labels));
  };
  add(cluster.at("spec").at("headGroupSpec"), "head");
  for (const Json& group : cluster.at("spec").at("workerGroupSpecs")) {
    for (int i = 0; i < group.at("replicas"); ++i) add(group, "worker");
  }
  return pods;
}

}  // namespace

std::vector<Json> ObjectsMadeOf(const Json& workload) {
  const std::string kind = workload.at("kind");
  if (kind == "JobSet") return JobsOfJobSet(workload);
  if (kind == "PyTorchJob") return PodsOfPyTorchJob(workload);
  if (kind == "LeaderWorkerSet") return PodsOfLeaderWorkerSet(workload);
  if (kind == "RayCluster") return PodsOfRayCluster(workload);
  REQUIRE(kind == "Job");
  return {workload};
}

}  // namespace muster::test
